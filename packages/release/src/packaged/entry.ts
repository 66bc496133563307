// The start of a packaged nl-task. It holds the demo's programs too, and each process loads only the one that it is.
import { dirname, join } from "node:path"
import { isExecutable, programFlag } from "./command.ts"

const nlTask = () => import("../../../../services/task/src/main.ts")
const demo = () => import("../../../../services/demo/src/main.ts")

const programs = new Map<string | undefined, () => Promise<unknown>>([
  ["services/task/src/main.ts", nlTask],
  ["services/lms/src/main.ts", () => import("../../../../services/lms/src/main.ts")],
  ["services/wms/src/main.ts", () => import("../../../../services/wms/src/main.ts")],
  ["services/fleet-sim/src/main.ts", () => import("../../../../services/fleet-sim/src/main.ts")],
])

/** Takes the arguments that chose the program away, so that it reads its own alone. */
const choose = () => {
  const [first, second] = process.argv.slice(2)
  const sibling = first === programFlag ? programs.get(second) : undefined
  process.argv.splice(2, sibling ? 2 : first === "demo" ? 1 : 0)
  return sibling ?? (first === "demo" ? demo : nlTask)
}

// Left to itself, an executable would look for the addon in the working folder.
if (isExecutable) process.env.NL_TASK_PULSAR_CLIENT ||= join(dirname(process.execPath), "node_modules/pulsar-client")

await choose()()
