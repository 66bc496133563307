import { Effect } from "effect"
import { Command } from "effect/cli"
import { described } from "../describe.ts"
import { configFile } from "../flags.ts"
import { loadService, settingsOf } from "../lazy.ts"

export const serve = Command.make("serve", { config: configFile }, ({ config }) =>
  Effect.gen(function* () {
    const settings = yield* settingsOf(config)
    return yield* (yield* loadService).serve(settings)
  }).pipe(
    // A signal is how a service is meant to end.
    Effect.onInterrupt(() => Effect.sync(() => (process.exitCode = 0))),
  ),
).pipe(
  described("Run the service", {
    details: "On SIGTERM or Ctrl-C it finishes the calls in flight, and exits with 0.",
    examples: { "From a configuration": "serve --config nl-task.yaml" },
  }),
)
