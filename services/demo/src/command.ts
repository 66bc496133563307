import { BunRuntime, BunServices } from "@effect/platform-bun"
import { Console, Effect, Logger, type Scope } from "effect"
import { Command, Flag } from "effect/cli"
import { version } from "../package.json"
import { printHeading, printSite } from "./print.ts"
import { callbackTypes, type SiteOptions, startSite } from "./site.ts"

export const callbackTypeFlag = Flag.Literals("callback-type", callbackTypes).pipe(
  Flag.withDescription(
    "How owners are called back. mq starts Pulsar and Redis, and needs Java, Maven and redis-server",
  ),
  Flag.withDefault("grpc" as const),
)

export const presentSite = Effect.fnUntraced(function* (options: SiteOptions) {
  const servers = options.callbackType === "mq" ? "Pulsar, Redis, " : ""
  yield* printHeading(`Starting ${servers}nl-task, two owners and three simulated fleets`)
  const site = yield* startSite(options)
  yield* printSite(site, options.callbackType)
  return site
})

/** Runs a command line. All that it started ends with it, and a failure is a plain message and exit code 1. */
export const runCommand = <const Flags extends Command.Command.Config>(
  { name, description, flags }: { name: string; description: string; flags: Flags },
  run: (flags: Command.Command.Config.Infer<Flags>) => Effect.Effect<void, { readonly message: string }, Scope.Scope>,
): void =>
  Command.make(name, flags, (values) =>
    Effect.scoped(run(values)).pipe(
      Effect.tapError(({ message }) => Console.error(`\n${message}`)),
      Effect.tapDefect(Effect.logError),
    ),
  ).pipe(
    Command.withDescription(description),
    Command.run({ version }),
    Effect.provide([BunServices.layer, Logger.layer([Logger.consolePretty()])]),
    BunRuntime.runMain({ disableErrorReporting: true }),
  )
