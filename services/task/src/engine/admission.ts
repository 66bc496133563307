import { Effect } from "effect"
import { admit, isCandidate, type Limits } from "../lifecycle/admit.ts"
import { needsOf, pauseResource } from "../lifecycle/claims.ts"
import { resourcesOf } from "../store/queues.ts"
import type { Batch } from "./batch.ts"

/** A few more than there is room for, since some may turn out to be blocked by something else. */
const spare = 8
const mostPulled = 500

/** How many of a queue's tasks its own resources have room for. */
export const roomFor = (waitQueue: string, claims: (resource: string) => number, { capOf, pauses }: Limits): number =>
  Math.min(
    ...resourcesOf(waitQueue).map((resource) =>
      pauses.some((pause) => pauseResource(pause) === resource) ? 0 : capOf(resource) - claims(resource),
    ),
  )

/**
 * Admits what may go, among the batch's own READY tasks and the heads of the queues that have room. Queues without
 * room are never read. True if a queue may hold more that can go, which is left to the next batch.
 */
export const runAdmission = Effect.fnUntraced(function* (
  batch: Batch,
  { isContinued }: { readonly isContinued: boolean },
) {
  const limits: Limits = { capOf: batch.policy.capOf, pauses: batch.site.pauses }
  const unexhausted: Array<string> = []
  if (batch.mayUnblock || isContinued) {
    const queues = yield* batch.lookups.waitQueues
    yield* batch.loadClaims(queues.flatMap(resourcesOf))
    const heads: Array<number> = []
    for (const queue of queues) {
      const room = roomFor(queue, batch.claims, limits)
      if (room <= 0) continue
      const wanted = isContinued ? mostPulled : Math.min(room + spare, mostPulled)
      const ids = heads.length < mostPulled * 2 ? yield* batch.lookups.waiting(queue, wanted) : undefined
      if (!ids || ids.length === wanted) unexhausted.push(queue)
      heads.push(...(ids ?? []))
    }
    yield* batch.load(heads)
  }

  batch.mayUnblock = false
  const candidates = batch.tasks.filter((task) => isCandidate(task, batch.now))
  if (batch.policy.hasCaps) yield* batch.loadClaims(candidates.flatMap(needsOf))
  for (const { task, blockedBy } of admit(candidates, batch.claims, limits))
    batch.apply(task, { _tag: "Admit", blockedBy })
  return batch.mayUnblock || unexhausted.some((queue) => roomFor(queue, batch.claims, limits) > 0)
})
