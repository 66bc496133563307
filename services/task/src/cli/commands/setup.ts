import { mkdirSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { Effect } from "effect"
import { Command } from "effect/cli"
import { described } from "../describe.ts"
import { CliFailure } from "../failure.ts"
import { configFile, json, toggle } from "../flags.ts"
import { loadChecks, settingsOf } from "../lazy.ts"
import { jsonLine, progress, report } from "../output.ts"
import { starter } from "../starter.ts"
import { counted, plain, table } from "../text.ts"

export const init = Command.make(
  "init",
  { config: configFile },
  Effect.fnUntraced(function* ({ config }) {
    yield* Effect.try({
      try: () => {
        mkdirSync(dirname(config), { recursive: true })
        writeFileSync(config, starter(), { flag: "wx", mode: 0o600 })
      },
      catch: (error) => {
        const { code, message } = error as NodeJS.ErrnoException
        const why = code === "EEXIST" ? "it exists, and is left as it is. Name another file with --config" : message
        return new CliFailure({ kind: "failed", message: `Cannot write ${config}: ${why}` })
      },
    })
    yield* report([
      plain(`Wrote ${config}, with new tokens.`),
      'Next: put in your owners and external systems, run "nl-task check", then "nl-task serve".',
      'Commands such as "nl-task list" take the address and a token from it when --config or NL_TASK_CONFIG names it.',
    ])
  }),
).pipe(
  described("Write a commented configuration with new tokens", {
    details: "It never writes over a file.",
    examples: { "Under another name": "init --config east.yaml" },
  }),
)

export const check = Command.make(
  "check",
  { config: configFile, offline: toggle("offline", "Check the configuration alone, and connect to nothing"), json },
  Effect.fnUntraced(function* (given) {
    const settings = yield* settingsOf(given.config)
    const { runChecks } = yield* loadChecks
    if (!given.offline) yield* progress("Trying the database, the owners and the external systems…")
    const findings = yield* runChecks(settings, given)
    const rows = findings.map(({ ok, subject, message }) => [ok ? "ok" : "FAILED", subject, message])
    yield* report(given.json ? findings.map(jsonLine) : table(undefined, rows))
    const failed = findings.filter(({ ok }) => !ok).length
    if (failed > 0) return yield* new CliFailure({ kind: "failed", message: `${counted(failed, "check")} failed` })
  }),
).pipe(
  described("Check the configuration, the database, the broker, and each owner and external system", {
    details: "It changes nothing, and creates no task or order.",
    examples: { Everything: "check --config nl-task.yaml", "The file alone, as in CI": "check --offline" },
  }),
)
