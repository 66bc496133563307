import { beforeAll, expect, test } from "bun:test"
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { layer } from "@effect/platform-bun/BunServices"
import { Effect } from "effect"
import { CliOutput, Command } from "effect/cli"
import { nlTask } from "../../services/task/src/cli/nl-task.ts"
import { eventually, type FakeSite, startFakeSite, suiteScope } from "../support/index.ts"
import { main, peersOf, spawn, writeConfig } from "./command-line.ts"

const helpExamples = async (...path: Array<string>) => {
  const lines: Array<string> = []
  const present = ({ helpDoc }) => Effect.sync(() => void lines.push(...helpDoc.examples.map(({ command }) => command)))
  const help = Command.runWith(nlTask, { version: "" })([...path, "--help"])
  await Effect.runPromise(Effect.provide(help, [layer, CliOutput.layerPresenter({ present })]))
  return lines
}

const page = readFileSync(join(import.meta.dir, "../../docs/cli.md"), "utf8")
const blocksOf = (language: string) =>
  [...page.matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g"))].map(([, text]) => text)
const names = nlTask.subcommands.flatMap(({ commands }) => commands.map(({ name }) => name))
const inHelp = await Promise.all([helpExamples(), ...names.map((name) => helpExamples(name))])
const inDocs = blocksOf("sh").flatMap((block) => block.replaceAll("\\\n", "").trim().split("\n"))

const scope = suiteScope()
let site: FakeSite
/** For the commands that cannot run beside the site's own service. */
let spare: string

beforeAll(async () => {
  const timing = { "back-off": "1h", "max-back-off": "1h" }
  site = await scope.use(startFakeSite({ timing, owners: { LMS: { timeout: "2s" } } }))
  spare = join(site.folder, "spare")
  mkdirSync(spare)
  writeConfig(spare, peersOf(site))
  writeFileSync(join(site.folder, "wave.json"), blocksOf("json")[0])
  writeFileSync(join(spare, "nl-task"), `#!/bin/sh\nexec "${process.execPath}" "${main}" "$@"\n`, { mode: 0o755 })
})

const audit = { actor: "ann", reason: "For the example" }
const held = () => site.create({ held: true })
const issued = async () => site.reaches(await site.create(), "ISSUED")
const after = (start, act) => async () => {
  const task = await start()
  await act(task)
  return task
}
const failed = after(issued, (task) => {
  site.fleet.orders.set(task.id, { state: "FAILED" })
  return site.feedback(task, "FAILED")
})
const rejected = async () => {
  site.fleet.dispatch.next(400)
  return site.reaches(await site.create(), "FAILED")
}
const unbooked = after(issued, (task) => {
  site.owner.finished.next(new Error("No such order"))
  return site.feedback(task, "FINISHED").catch(() => {})
})

/** By the start of an example: the task that it needs, and what must then be true of that task. */
const scenes = {
  issue: [held, { held: false }],
  "cancel T": [issued, { status: "TASK_STATUS_CANCELLED", reason: "Ordered by mistake" }],
  "cancel --owner LMS --biz-type TWO_IN --dry-run": [held, { status: "TASK_STATUS_CREATED" }],
  "cancel --owner LMS --biz-type TWO_IN --reason": [held, { reason: "Wrong wave" }],
  "change-destination": [held, { endPointCode: "A01_01_02" }],
  "set-priority": [held, { priority: 9 }],
  "retry T": [failed, { orderName: expect.stringMatching(/-2$/) }],
  "retry --system": [rejected, { status: "TASK_STATUS_ISSUED" }],
  "force-finish": [issued, { status: "TASK_STATUS_FINISHED", forced: true, actualPointCode: "A01_01_01" }],
  "force-cancel": [issued, { status: "TASK_STATUS_CANCELLED", forced: true, actualPointCode: "IN_001" }],
  "retry-callbacks": [unbooked, { status: "TASK_STATUS_FINISHED" }],
  "resolve-callback T202607130001 --step stop": [unbooked, { callbackStopped: true }],
  "resolve-callback T202607130001 --step confirm": [
    after(unbooked, ({ id }) => site.call("ResolveCallback", { taskId: id, step: "RESOLVE_STEP_STOP", ...audit })),
    { status: "TASK_STATUS_FINISHED" },
  ],
  answer: [
    after(issued, ({ id }) => {
      site.owner.enter.next({ decision: "ACTION_DECISION_WAIT" })
      return site.call("ReportAction", { taskId: id, externalEventId: "a1", type: "ACTION_TYPE_APPLY_ENTER" })
    }),
    { action: { decision: "ACTION_DECISION_ALLOW" } },
  ],
  "release-carrier": [
    after(issued, (task) => site.feedback(task, "CANCELLED", { picked: true })),
    { holdsCarrier: false },
  ],
  acknowledge: [failed, { attention: "" }],
  "watch --status": [failed, {}],
}

test("every command has an example, and a row in the manual", () => {
  expect(inHelp.map(({ length }) => length)).not.toContain(0)
  expect(names.filter((name) => !page.includes(`\`${name}`))).toEqual([])
})

test.each([...new Set([...inHelp.flat(), ...inDocs])])("%s", async (example) => {
  const name = example.split(" ")[1]
  const [, [prepare, expected] = [held, {}]] =
    Object.entries(scenes).find(([start]) => example.startsWith(`nl-task ${start}`)) ?? []
  const task = await prepare()
  const line = example.replace("T202607130001", task.taskNo).replace("1783900800000000", task.id)
  if (name === "restore") copyFileSync(join(site.folder, "before.db"), join(spare, "before.db"))
  const cwd = name === "serve" || name === "restore" ? spare : site.folder
  const env = { PATH: `${spare}:${process.env.PATH}`, NL_TASK_ADDRESS: site.grpc }
  await using shell = spawn(["bash", "-o", "pipefail", "-c", line.includes("|") ? line : `exec ${line}`], { cwd, env })

  const isEndless = name === "serve" || (name === "watch" && !line.includes("--count"))
  if (isEndless) {
    await shell.says(name === "serve" ? '"ready"' : "Watching")
    if (name === "watch") await shell.says(line.includes("--cursor") ? task.taskNo : (await prepare()).taskNo)
  }
  const { code, stderr } = await (isEndless ? shell.stop("SIGINT") : shell.ended)
  expect({ code, stderr }).toEqual({ code: isEndless && name === "watch" ? 130 : 0, stderr })
  await eventually(async () => expect((await site.rpc.getTask({ taskId: task.id })).task).toMatchObject(expected))
})
