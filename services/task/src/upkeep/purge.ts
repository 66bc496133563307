import { Clock, Effect, Stream } from "effect"
import { dropMinutesJob, purgeJob, unneeded } from "../engine/purge.ts"
import type { Writer } from "../engine/writer.ts"
import type { Task } from "../lifecycle/task.ts"
import type { Store } from "../store/store.ts"
import { closedTasks } from "./closed-tasks.ts"

/** Between batches, so that another process gets the lock: SQLite hands it to whoever asks at the right moment. */
const restMs = 10
const minutesAtOnce = 1000
/** The overview's chart needs these, however soon tasks are purged. */
const chartMs = 3_600_000

interface PurgeCount {
  purged: number
  /** Closed for long enough, but still needed. */
  kept: number
}

export interface PurgeOptions<E> {
  /** Tasks closed by this time go. */
  readonly cutoff: number
  /** Undefined for a dry run. */
  readonly submit: Writer["submit"] | undefined
  /** Is given each batch, with payloads, before it goes. A failure ends the purge. */
  readonly save?: ((tasks: ReadonlyArray<Task>) => Effect.Effect<void, E>) | undefined
  readonly onProgress?: ((count: PurgeCount) => Effect.Effect<void>) | undefined
}

export const purge = Effect.fnUntraced(function* <E = never>(
  store: Store["Service"],
  { cutoff, submit, save, onProgress }: PurgeOptions<E>,
) {
  const count: PurgeCount = { purged: 0, kept: 0 }
  yield* Stream.runForEach(
    closedTasks(store, cutoff, { payloads: save !== undefined }),
    Effect.fnUntraced(function* (closed) {
      const tasks = yield* unneeded(store.lookups, closed)
      let purged = tasks.length
      if (submit && tasks.length > 0) {
        if (save) yield* save(tasks)
        purged = yield* submit(purgeJob(tasks))
        yield* Effect.sleep(restMs)
      }
      count.purged += purged
      count.kept += closed.length - purged
      if (onProgress) yield* onProgress(count)
    }),
  )
  const before = Math.min(cutoff, (yield* Clock.currentTimeMillis) - chartMs) - 60_000
  if (submit) yield* Effect.repeat(submit(dropMinutesJob(before, minutesAtOnce)), { while: (n) => n === minutesAtOnce })
  return count
})
