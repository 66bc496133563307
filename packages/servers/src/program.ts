import { Effect, Option, Schema, type Scope } from "effect"
import type { ChildOptions } from "./child.ts"
import { commandOf } from "./command.ts"
import type { StartFailed } from "./errors.ts"
import { type Controls, superviseUntilLine } from "./server.ts"

export interface ProgramOptions extends Pick<ChildOptions, "cwd" | "env" | "onLine"> {
  /** A TypeScript file: absolute, or from the repository's root. */
  readonly main: string
  readonly args?: ReadonlyArray<string> | undefined
}

export interface Program extends Controls {
  /** The annotations of its latest "ready" line, such as the addresses that it took. */
  readonly ready: () => Readonly<Record<string, unknown>>
}

const decodeReady = Schema.decodeUnknownOption(
  Schema.fromJsonString(
    Schema.Struct({ message: Schema.Literal("ready"), annotations: Schema.Record(Schema.String, Schema.Unknown) }),
  ),
)

/** Runs one of our programs on this Bun until the scope closes, and waits for it to log "ready" as JSON. */
export const startProgram = Effect.fnUntraced(function* ({
  main,
  args = [],
  ...options
}: ProgramOptions): Effect.fn.Return<Program, StartFailed, Scope.Scope> {
  let annotations: Readonly<Record<string, unknown>> = {}
  const command = [...commandOf(main), ...args]
  const controls = yield* superviseUntilLine({ ...options, name: main, command }, (line) => {
    const ready = decodeReady(line)
    if (Option.isSome(ready)) annotations = ready.value.annotations
    return Option.isSome(ready)
  })
  return { ...controls, ready: () => annotations }
})
