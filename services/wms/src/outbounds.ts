import { type Journey, journeyFields, listOf, openOrder, refusal, requestsFor, route } from "@nl-task/sample-owner"
import { Effect, Schema } from "effect"
import { dockAt, findOpenDock } from "./docks.ts"
import { outboundTask } from "./outbound-task.ts"
import { loadOf, setStatus, type Tx } from "./stock.ts"

const kind = { ownerService: "WMS", bizType: "OUTBOUND", handlerCode: outboundTask.code }

const reserve = Effect.fnUntraced(function* (tx: Tx, { pallet, to }: Journey) {
  const load = yield* loadOf(tx, pallet)
  if (load?.status !== "available") return yield* refusal(`Pallet ${pallet} is ${load?.status ?? "not in stock"}`)
  if (load.point === null) return yield* refusal(`Pallet ${pallet} is lost`)
  const destination = to === undefined ? yield* findOpenDock(tx) : (yield* dockAt(tx, to))?.code
  if (destination === undefined) return yield* refusal(to === undefined ? "No dock is open" : `${to} is no dock`)
  yield* setStatus(tx, pallet, "reserved")
  return { origin: load.point, destination }
})

/** Reserves each pallet, all or none, and gives the tasks to create. */
export const openOutbounds = route(
  Schema.Struct({ orders: listOf(Schema.Struct(journeyFields)) }),
  ({ orders }, tx: Tx) =>
    Effect.forEach(orders, (journey) =>
      Effect.map(openOrder(tx, journey, reserve(tx, journey)), (order) => requestsFor(kind, order, journey)),
    ).pipe(Effect.map((requests) => ({ requests: requests.flat() }))),
)
