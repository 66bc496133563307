// `bun run test`: sets up the servers that it can, runs `bun test` with the given arguments, and sums up.
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { installPulsar, installPulsarAddon, pulsarVariable, temporaryFolder } from "@nl-task/servers"
import { Effect } from "effect"
import { summaryOf } from "./summary.ts"

/** Done ahead, so that no test's time limit runs during a download. Gives the reason if it cannot be done. */
const setUpPulsar = (process.env[pulsarVariable] ? Effect.void : installPulsar).pipe(
  Effect.andThen(installPulsarAddon),
  Effect.as(""),
  Effect.catchTags({
    MissingProgram: ({ message }) => Effect.succeed(message),
    StartFailed: ({ message }) =>
      Effect.as(Effect.logWarning(message), "Pulsar's set-up failed, as logged at the start"),
  }),
)

const run = Effect.gen(function* () {
  const report = join(yield* temporaryFolder("report"), "junit.xml")
  const env = { ...process.env, NL_TEST_PULSAR_FAULT: yield* setUpPulsar }
  const flags = ["--no-orphans", "--reporter=junit", `--reporter-outfile=${report}`, ...process.argv.slice(2)]
  const tests = Bun.spawn([process.execPath, "test", ...flags], { env, stdio: ["inherit", "inherit", "inherit"] })
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => tests.kill(signal))
  const code = yield* Effect.promise(() => tests.exited)
  if (existsSync(report)) console.log(`\n${summaryOf(readFileSync(report, "utf8"))}`)
  return code
})

process.exit(await Effect.runPromise(Effect.scoped(run)))
