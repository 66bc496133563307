import type { SqlError } from "@nl-task/sql"
import { Data, type Effect } from "effect"
import type { Batch } from "./batch.ts"
import type { Earlier, NewTask } from "./creation.ts"

/** The writer did not take a job, or cannot tell whether its commit happened. Either way it is safe to try again. */
export class Unavailable extends Data.TaggedError("Unavailable")<{
  readonly reason: "OVERLOADED" | "STORE_UNAVAILABLE" | "SHUTTING_DOWN"
  readonly message: string
}> {}

/** Something for the writer to decide. It names what it will read, so that a batch can read for all its jobs at once. */
export interface Job<A> {
  readonly ids?: ReadonlyArray<number> | undefined
  /** A point whose room it will ask about. */
  readonly pointCode?: string | undefined
  readonly creates?: ReadonlyArray<NewTask> | undefined
  /** Any other work with the database, done first. */
  readonly prepare?: ((batch: Batch) => Effect.Effect<void, SqlError>) | undefined
  /** Gives a function for the reply, which is called once the whole batch is committed. */
  readonly run: (batch: Batch, earlier: Earlier) => () => A
}

export const weightOf = (job: Job<unknown>): number => job.creates?.length ?? job.ids?.length ?? 1
