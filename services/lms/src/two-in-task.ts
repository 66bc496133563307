import { bookLeg, type Business, first, legOf, lockOrder } from "@nl-task/sample-owner"
import { Effect } from "effect"
import { allocate, canStore, findFree, release, type Tables } from "./storage.ts"

export const twoInTask: Business<Tables>["handler"] = {
  code: "LMS_TWO_IN_TASK",

  /** The pallet now occupies the point where it really is, so the one that was kept for it is kept no longer. */
  finished: Effect.fnUntraced(function* (callback, tx) {
    yield* bookLeg(tx, callback)
    if (legOf(callback).isLast) yield* release(tx, callback.bizId)
  }),

  cancelled: Effect.fnUntraced(function* (callback, tx) {
    yield* bookLeg(tx, callback)
    yield* release(tx, callback.bizId)
  }),

  enter: Effect.fnUntraced(function* (callback, tx) {
    const { pointCode, endPointCode } = callback
    const inbound = yield* lockOrder(tx, callback)
    const isStorage = yield* first(tx.selectFrom("points").select("code").where("code", "=", pointCode))
    if (!isStorage) return "allow"

    const leg = legOf(callback)
    const isDestination = leg.isLast && pointCode === endPointCode && inbound.status === "OPEN"
    if (yield* canStore(tx, inbound, pointCode)) {
      // ChangeDestination may have sent it to another point than the one that is kept.
      if (isDestination) yield* allocate(tx, inbound, pointCode)
      return "allow"
    }

    const free = isDestination && leg.mayRedirect && (yield* findFree(tx, inbound))
    if (!free) return "wait"
    yield* allocate(tx, inbound, free)
    return { redirect: free }
  }),
}
