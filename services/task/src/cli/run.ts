import { Effect, Layer, Logger, Runtime } from "effect"
import { CliConfig, CliOutput, Command, GlobalFlag } from "effect/cli"
import { version } from "../../package.json"
import { passingToDemo } from "./commands/demo.ts"
import { exitCodes, type FailureKind } from "./failure.ts"
import { nlTask } from "./nl-task.ts"
import { note } from "./output.ts"

/** The library would print the whole help on stdout, where a script expects the result. */
const presenter = CliOutput.layerPresenter({
  present: (event) =>
    event._tag === "InvalidInvocation"
      ? note(
          ...event.errors.flatMap(({ message }) => message.split(/\n+/)),
          `See "${event.commandPath.join(" ")} --help".`,
        )
      : CliOutput.defaultPresenter.present(event),
})

const builtIns = CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version, GlobalFlag.Completions] })

const fail = (kind: FailureKind, ...lines: ReadonlyArray<string>) =>
  Effect.map(note(...lines), () => void (process.exitCode = exitCodes[kind]))

/** Runs one command line. Every failure that is foreseen ends as plain words on stderr and an exit code. */
export const run = (args: ReadonlyArray<string>) =>
  Command.runWith(nlTask, { version })(passingToDemo(args)).pipe(
    Effect.catchTags({
      PipeClosed: () => Effect.void,
      ShowHelp: ({ errors }) => (errors.length > 0 ? fail("usage") : Effect.void),
      CliFailure: ({ kind, message, advice }) => fail(kind, message, ...(advice ? [advice] : [])),
      ConfigError: ({ message }) => fail("usage", ...message.split("\n")),
      // Without a cause it is our own refusal of the database, which no repeat will change.
      SqlError: ({ message, cause }) => fail(cause ? "unavailable" : "failed", message),
      Unavailable: ({ message }) => fail("unavailable", message),
    }),
    Effect.catch(({ message }) => fail("failed", message)),
    Effect.provide([presenter, builtIns, Layer.succeed(Logger.LogToStderr, true)]),
  )

/** An interrupted command exits with 130, unless it has set a code of its own. */
export const teardown: Runtime.Teardown = (exit, onExit) =>
  Runtime.defaultTeardown(exit, (code) => onExit(code === 1 ? code : Number(process.exitCode ?? code)))
