import { Effect } from "effect"
import { admit, byUrgency, isCandidate, type Limits } from "../lifecycle/admit.ts"
import { needsOf, pauseResource } from "../lifecycle/claims.ts"
import type { Task } from "../lifecycle/task.ts"
import { resourcesOf } from "../store/queues.ts"
import type { Batch } from "./batch.ts"

/** A few more than there is room for, since some may turn out to be blocked by something else. */
const spare = 8
const mostPulled = 1000

/** How many of a queue's tasks its own resources have room for. */
export const roomFor = (waitQueue: string, claims: (resource: string) => number, { capOf, pauses }: Limits): number =>
  Math.min(
    ...resourcesOf(waitQueue).map((resource) =>
      pauses.some((pause) => pauseResource(pause) === resource) ? 0 : capOf(resource) - claims(resource),
    ),
  )

/** A queue of which only the head was read, down to `last`. */
interface Unexhausted {
  readonly queue: string
  readonly last: Task
}

/** Brings in the heads of the queues that have room. Queues without room are never read. */
const pullHeads = Effect.fnUntraced(function* (batch: Batch, limits: Limits, isContinued: boolean) {
  const { waitQueues } = batch.recall
  const queues = yield* isContinued ? waitQueues.all(batch.lookups) : waitQueues.waitingFor(batch.freed, batch.lookups)
  yield* batch.loadClaims(queues.flatMap(resourcesOf))
  const open = queues.filter((queue) => roomFor(queue, batch.claims, limits) > 0)
  const share = Math.ceil(mostPulled / open.length)
  const headOf = (queue: string) => {
    const wanted = isContinued ? share : Math.min(roomFor(queue, batch.claims, limits) + spare, share)
    return Effect.map(batch.lookups.waiting(queue, wanted), (ids) => ({ queue, ids, isWhole: ids.length < wanted }))
  }
  const heads = yield* Effect.forEach(open, headOf, { concurrency: "unbounded" })
  for (const { queue, ids } of heads) if (ids.length === 0) waitQueues.drop(queue)
  yield* batch.load(heads.flatMap(({ ids }) => ids))
  return heads
    .flatMap(({ queue, ids, isWhole }): Unexhausted | [] => {
      const last = batch.get(ids.at(-1))
      return last && !isWhole ? { queue, last } : []
    })
    .sort((a, b) => byUrgency(a.last, b.last))
})

/**
 * Admits what may go, among the batch's own READY tasks and the heads of the queues. True if a queue may hold more
 * that can go, which is left to the next batch.
 */
export const runAdmission = Effect.fnUntraced(function* (
  batch: Batch,
  { isContinued }: { readonly isContinued: boolean },
) {
  const limits: Limits = { capOf: batch.policy.capOf, pauses: batch.site.pauses }
  const unexhausted = batch.freed.size > 0 || isContinued ? yield* pullHeads(batch, limits, isContinued) : []
  batch.freed.clear()
  let candidates = batch.tasks.filter((task) => isCandidate(task, batch.now))
  if (batch.policy.hasCaps) yield* batch.loadClaims(candidates.flatMap(needsOf))
  const judge = (tasks: ReadonlyArray<Task>) => {
    for (const { task, blockedBy } of admit(tasks, batch.claims, limits))
      batch.apply(task, { _tag: "Admit", blockedBy })
  }

  // Room that a queue's head has left is kept for the rest of that queue, ahead of anything less urgent.
  const kept = new Set<string>()
  const keptFrom = (task: Task) => (task.admitted ? undefined : needsOf(task).find((resource) => kept.has(resource)))
  const judgeOrDefer = (tasks: ReadonlyArray<Task>) => {
    if (kept.size === 0) return judge(tasks)
    judge(tasks.filter((task) => !keptFrom(task)))
    for (const task of tasks) {
      const resource = keptFrom(task)
      if (resource && task.blockedBy.length === 0) batch.apply(task, { _tag: "Admit", blockedBy: [resource] })
    }
  }
  for (const { queue, last } of unexhausted) {
    judgeOrDefer(candidates.filter((task) => byUrgency(task, last) <= 0))
    candidates = candidates.filter((task) => byUrgency(task, last) > 0)
    if (roomFor(queue, batch.claims, limits) > 0) for (const resource of resourcesOf(queue)) kept.add(resource)
  }
  judgeOrDefer(candidates)
  return kept.size > 0 || batch.freed.size > 0
})
