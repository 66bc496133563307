import { Data } from "effect"

/** Something is not installed. The message says how to get it. */
export class MissingProgram extends Data.TaggedError("MissingProgram")<{
  readonly program: string
  readonly message: string
}> {}

/** A process failed, or never became ready. The message ends with its last lines of output. */
export class StartFailed extends Data.TaggedError("StartFailed")<{ readonly message: string }> {}

export type StartError = MissingProgram | StartFailed
