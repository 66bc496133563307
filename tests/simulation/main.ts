import { Console, Effect } from "effect"
import { Flag } from "effect/cli"
import { runCommand } from "../../services/demo/src/command.ts"
import { simulate } from "./simulate.ts"

/** Many sites with many seeds find more than one large one. */
const tasksPerSite = 5000

const number = (name: string, usual: number, description: string) =>
  Flag.Int(name).pipe(Flag.withDescription(description), Flag.withDefault(usual))

runCommand(
  {
    name: "simulate",
    description: "Runs the real service under a virtual clock and seeded faults, and judges its promises.",
    flags: {
      tasks: number("tasks", 20_000, "How many tasks in all"),
      seed: number("seed", 1, "The seed of the first site"),
    },
  },
  Effect.fnUntraced(function* ({ tasks, seed }) {
    const totals: Record<string, number> = { tasks: 0 }
    for (let site = 0; site * tasksPerSite < tasks; site++) {
      const size = Math.min(tasksPerSite, tasks - site * tasksPerSite)
      const run = yield* simulate(seed + site, size)
      if (run.violations.length > 0) {
        yield* Console.table(run.history, ["at", "type", "status", "message"])
        const replay = `Replay it with: bun run simulate --seed ${run.seed} --tasks ${size}`
        return yield* Effect.fail({ message: [...run.violations.slice(0, 5), replay].join("\n") })
      }
      for (const [what, count] of Object.entries({ tasks: run.tasks, ...run.counts }))
        totals[what] = (totals[what] ?? 0) + count
      yield* Console.error(`seed ${run.seed}: ${totals.tasks} tasks so far`)
      // The simulation never waits for real, so without this Ctrl-C would go unheard.
      yield* Effect.sleep("1 millis")
    }
    yield* Console.table(totals)
    yield* Console.log("Every promise held.")
  }),
)
