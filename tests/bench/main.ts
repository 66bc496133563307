// `bun run bench`: see README.md.
import { BunRuntime, BunServices } from "@effect/platform-bun"
import { Console, Effect, Record } from "effect"
import { Argument, Command } from "effect/cli"
import { version } from "../../package.json"
import { flags, optionalText } from "./options.ts"
import { markdownOf } from "./results/markdown.ts"
import type { Outcome } from "./results/outcome.ts"
import { report, saveResults } from "./results/report.ts"
import { scenarios } from "./scenarios/index.ts"

const known = Record.keys(scenarios)
const list = known.map((name) => `    ${name.padEnd(10)} ${scenarios[name].about}`).join("\n")

const names = Argument.Literals("scenario", [...known, "all"]).pipe(Argument.variadic())

const bench = Command.make(
  "bench",
  { names, ...flags },
  Effect.fnUntraced(function* ({ names: asked, ...options }) {
    const chosen = asked.includes("all") ? known : known.filter((name) => asked.includes(name))
    const runs = `median of ${options.rounds}, ${options.seconds} s each, after ${options.warmUpSeconds} s of warm-up`
    const outcomes: Record<string, Outcome> = {}
    for (const name of chosen.length > 0 ? chosen : (["lifecycle"] as const)) {
      yield* Console.error(name)
      const outcome = (outcomes[name] = yield* Effect.scoped(scenarios[name].run(options)))
      yield* Console.log(`\n${markdownOf(outcome)}`)
      if (options.json) saveResults(options.json, outcomes, { runs })
    }
  }),
).pipe(Command.withDescription(`Measures nl-task. The scenarios:\n\n${list}`))

const reportCommand = Command.make(
  "report",
  {
    files: Argument.File("file", { mustExist: true }).pipe(Argument.atLeast(1)),
    chart: optionalText("chart", "Draws the peers' chart into this SVG file"),
  },
  ({ files, chart }) => report(files, chart),
).pipe(Command.withDescription("Prints the files that --json kept as Markdown"))

bench.pipe(
  Command.withSubcommands([reportCommand]),
  Command.run({ version }),
  Effect.provide(BunServices.layer),
  BunRuntime.runMain,
)
