import { Data, Effect } from "effect"

/** A backup, restore or export that was not done. The message says what to do. */
export class UpkeepError extends Data.TaggedError("UpkeepError")<{ readonly message: string }> {}

/** Runs calls to the file system or to SQLite. `what` leads the message of a failure. */
export const attempt = <A>(what: string, run: () => A): Effect.Effect<A, UpkeepError> =>
  Effect.try({ try: run, catch: (error) => new UpkeepError({ message: `${what}: ${(error as Error).message}` }) })
