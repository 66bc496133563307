import { join } from "node:path"
import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { described } from "../describe.ts"

/**
 * A process of its own, so that the service holds no code of the sample owners or the simulator.
 * A package never gets here: its entry, in packages/release, starts the demo itself.
 */
const demoMain = join(import.meta.dir, "../../../../demo/src/main.ts")

/** Everything after "demo" is the demo's to read, --help too. */
export const passingToDemo = (args: ReadonlyArray<string>): ReadonlyArray<string> =>
  args[0] === "demo" ? ["demo", "--", ...args.slice(1)] : args

export const demo = Command.make(
  "demo",
  { args: Argument.variadic(Argument.String("argument")) },
  Effect.fnUntraced(function* ({ args }) {
    yield* Effect.acquireUseRelease(
      Effect.sync(() => Bun.spawn([process.execPath, demoMain, ...args], { stdio: ["inherit", "inherit", "inherit"] })),
      (child) => Effect.promise(() => child.exited),
      (child) =>
        Effect.promise(async () => {
          child.kill()
          process.exitCode = await child.exited
        }),
    )
  }),
).pipe(
  described("Run a small warehouse: nl-task, two owners and a simulated fleet", {
    examples: { "Its own options": "demo --help" },
  }),
)
