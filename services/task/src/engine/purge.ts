import { Array as Arr, Effect } from "effect"
import { isFinal, type Task } from "../lifecycle/task.ts"
import type { Lookups } from "../store/lookups.ts"
import { bucketOf } from "../store/site.ts"
import type { Job } from "./job.ts"
import { addTo } from "./recount.ts"

/** A task's status never changes once it is final, so `since` is the time of its close. */
export const closedBy = (cutoff: number) => (task: Task) => isFinal(task.status) && task.since <= cutoff

const isAtRest = (task: Task) =>
  !task.out && !task.holdsCarrier && !task.attention && !task.system.calling && !task.owner.calling

/** Those of some closed tasks that nothing needs any more. */
export const unneeded = Effect.fnUntraced(function* (lookups: Lookups, closed: ReadonlyArray<Task>) {
  const resting = closed.filter(isAtRest)
  const followerIds = new Set(
    resting.flatMap(({ successors, behind }) => (behind ? [...successors, behind] : successors)),
  )
  const followers = yield* lookups.tasks([...followerIds], { payloads: false })
  const needed = new Set(
    followers.flatMap(({ status, spec, ahead }) => (isFinal(status) ? [] : [spec.predecessorId, ahead])),
  )
  return resting.filter(({ spec }) => !needed.has(spec.id))
})

/**
 * Deletes closed tasks with their history, and counts them. A task that has changed since it was read is kept, so an
 * export of what was read misses nothing. The commit raises the revision, which empties other replicas' caches.
 */
export const purgeJob = (seen: ReadonlyArray<Task>): Job<number> => {
  const before = new Map(seen.map((task) => [task.spec.id, task]))
  const isUnchanged = (task: Task) => {
    const earlier = before.get(task.spec.id)
    return task.eventCount === earlier?.eventCount && task.updatedAt === earlier.updatedAt
  }
  let purged = 0
  return {
    prepare: Effect.fnUntraced(function* (batch) {
      const stored = yield* batch.lookups.tasks([...before.keys()], { payloads: false })
      const tasks = yield* unneeded(batch.lookups, stored.filter(isUnchanged))
      const ids = tasks.map(({ spec }) => spec.id)
      purged = ids.length
      if (!Arr.isArrayNonEmpty(ids)) return
      yield* batch.lookups.archive.dropTasks(ids)
      const tally = { ...batch.site.tally }
      for (const task of tasks) addTo(tally, bucketOf(task), -1)
      batch.site = { ...batch.site, tally }
    }),
    run: () => () => purged,
  }
}

export const dropMinutesJob = (before: number, limit: number): Job<number> => {
  let dropped = 0
  return {
    prepare: (batch) => Effect.map(batch.lookups.archive.dropMinutes(before, limit), (count) => void (dropped = count)),
    run: () => () => dropped,
  }
}
