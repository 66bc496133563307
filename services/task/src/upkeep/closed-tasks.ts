import { Effect, Option, Stream } from "effect"
import { closedBy } from "../engine/purge.ts"
import { idSlackMs } from "../store/search.ts"
import type { Store } from "../store/store.ts"

/** Small, so that one purge holds the writer only for a moment, and an export holds little in memory. */
const batchSize = 100

/** The tasks that were closed by a time, oldest first, in batches. Each is read when the one before it is done with. */
export const closedTasks = ({ lookups }: Store["Service"], cutoff: number, options: { readonly payloads: boolean }) =>
  Stream.paginate(
    0,
    Effect.fnUntraced(function* (after) {
      // A task is created before it is closed, so later ids need not be read.
      const ids = yield* lookups.archive.idsBetween(after, (cutoff + idSlackMs) * 1000, batchSize)
      const closed = (yield* lookups.tasks(ids, options)).filter(closedBy(cutoff))
      // SQLite answers at once, so without this a long walk would let no request in.
      yield* Effect.yieldNow
      const batches = closed.length > 0 ? [closed.sort((a, b) => a.spec.id - b.spec.id)] : []
      return [batches, Option.fromUndefinedOr(ids[batchSize - 1])] as const
    }),
  )
