import type { Callback } from "@nl-task/execute"
import { Effect } from "effect"
import { type Kysely, sql } from "kysely"
import { refusal, type Work } from "./business.ts"
import { type Journey, legOf } from "./journey.ts"
import { first, type Order, run, shared, type SharedTables } from "./tables.ts"

export const placePallet = <Tables extends SharedTables>(tx: Kysely<Tables>, code: string, point: string | null) =>
  run(
    shared(tx)
      .insertInto("pallets")
      .values({ code, point })
      .onConflict((conflict) => conflict.column("code").doUpdateSet({ point })),
  )

/** Opens an order on the route that `plan` gives. A repeat gives the first order, and plans nothing. */
export const openOrder = Effect.fnUntraced(function* <Tables extends SharedTables>(
  tx: Kysely<Tables>,
  { bizId, pallet }: Journey,
  plan: Work<Pick<Order, "origin" | "destination">>,
) {
  const orders = shared(tx).selectFrom("orders").selectAll()
  const known = yield* first(orders.where("bizId", "=", bizId))
  if (known) return known.pallet === pallet ? known : yield* refusal(`Order ${bizId} is for pallet ${known.pallet}`)
  // As a parameter, the status would not match the partial index.
  const busy = yield* first(orders.where("pallet", "=", pallet).where("status", "=", sql.lit("OPEN" as const)))
  if (busy) return yield* refusal(`Pallet ${pallet} is in order ${busy.bizId}`)
  const order: Order = { bizId, pallet, status: "OPEN", locatedByLeg: 0, ...(yield* plan) }
  yield* run(shared(tx).insertInto("orders").values(order))
  return order
})

/** The order of a callback. The update changes nothing, and makes callbacks of its two legs take turns. */
export const lockOrder = Effect.fnUntraced(function* <Tables extends SharedTables>(
  tx: Kysely<Tables>,
  { bizId, vehicleCode }: Callback,
) {
  const order = yield* first(shared(tx).updateTable("orders").set({ bizId }).where("bizId", "=", bizId).returningAll())
  return order?.pallet === vehicleCode ? order : yield* refusal(`There is no order ${bizId} for pallet ${vehicleCode}`)
})

/** A leg that was cancelled before it touched the pallet knows no more about it than the books do. */
const tellsPlace = ({ eventType, picked, actualPointCode, startPointCode }: Callback) =>
  eventType === "FINISH" || picked || (actualPointCode !== "" && actualPointCode !== startPointCode)

/**
 * Books the outcome of one leg: the pallet's place, the order's status and a journal row. Gives the order as it was.
 * The two legs may come in either order, since a cancel of the second does not wait for the first.
 */
export const bookLeg = Effect.fnUntraced(function* <Tables extends SharedTables>(
  tx: Kysely<Tables>,
  callback: Callback,
) {
  const { eventId, eventType, bizId } = callback
  const order = yield* lockOrder(tx, callback)
  const leg = legOf(callback)
  const point = callback.actualPointCode || null
  const update = shared(tx).updateTable("orders").where("bizId", "=", bizId)

  if (tellsPlace(callback) && leg.number >= order.locatedByLeg) {
    yield* placePallet(tx, order.pallet, point)
    yield* run(update.set({ locatedByLeg: leg.number }))
  }
  if (eventType === "FINISH" && leg.isLast) yield* run(update.set({ status: "DONE" }))
  if (eventType === "CANCEL" && order.status === "OPEN") yield* run(update.set({ status: "CANCELLED" }))
  yield* run(shared(tx).insertInto("journal").values({ eventId, bizId, point }))
  return order
})
