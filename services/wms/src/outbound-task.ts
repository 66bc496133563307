import { bookLeg, type Business, legOf } from "@nl-task/sample-owner"
import { Effect } from "effect"
import { dockAt, findOpenDock } from "./docks.ts"
import { setStatus, type Tables } from "./stock.ts"

export const outboundTask: Business<Tables>["handler"] = {
  code: "WMS_OUTBOUND_TASK",

  finished: Effect.fnUntraced(function* (callback, tx) {
    const { pallet } = yield* bookLeg(tx, callback)
    if (legOf(callback).isLast) yield* setStatus(tx, pallet, "shipped")
  }),

  cancelled: Effect.fnUntraced(function* (callback, tx) {
    const { pallet, status } = yield* bookLeg(tx, callback)
    // After the cancel of the other leg, a later order may have reserved the pallet.
    if (status === "OPEN") yield* setStatus(tx, pallet, "available")
  }),

  enter: Effect.fnUntraced(function* (callback, tx) {
    const dock = yield* dockAt(tx, callback.pointCode)
    if (!dock?.blocked) return "allow"
    const open = dock.code === callback.endPointCode && legOf(callback).mayRedirect && (yield* findOpenDock(tx))
    return open ? { redirect: open } : "wait"
  }),
}
