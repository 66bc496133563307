// `bun run bench`: see README.md.
import { writeFileSync } from "node:fs"
import { BunRuntime, BunServices } from "@effect/platform-bun"
import { Console, Effect, Record } from "effect"
import { Argument, Command } from "effect/cli"
import { flags } from "./options.ts"
import { describeMachine } from "./results/machine.ts"
import { markdownOf } from "./results/markdown.ts"
import type { Outcome } from "./results/outcome.ts"
import { scenarios } from "./scenarios/index.ts"

const known = Record.keys(scenarios)
const list = known.map((name) => `    ${name.padEnd(10)} ${scenarios[name].about}`).join("\n")

const names = Argument.Literals("scenario", [...known, "all"]).pipe(Argument.variadic())

const bench = Command.make(
  "bench",
  { names, ...flags },
  Effect.fnUntraced(function* ({ names: asked, ...options }) {
    const chosen = asked.includes("all") ? known : known.filter((name) => asked.includes(name))
    const outcomes: Record<string, Outcome> = {}
    for (const name of chosen.length > 0 ? chosen : (["lifecycle"] as const)) {
      yield* Console.error(name)
      const outcome = (outcomes[name] = yield* Effect.scoped(scenarios[name].run(options)))
      yield* Console.log(`\n${markdownOf([outcome])}`)
      if (options.json) writeFileSync(options.json, JSON.stringify({ machine: describeMachine(), outcomes }, null, 2))
    }
  }),
).pipe(Command.withDescription(`Measures nl-task. The scenarios:\n\n${list}`))

Command.run(bench, { version: "" }).pipe(Effect.provide(BunServices.layer), BunRuntime.runMain)
