import { Code, journeyFields, listOf, openOrder, placePallet, refusal, requestsFor, route } from "@nl-task/sample-owner"
import { Effect, Schema } from "effect"
import { allocate, canStore, findFree, type Tx } from "./storage.ts"
import { twoInTask } from "./two-in-task.ts"

const Inbound = Schema.Struct({ ...journeyFields, from: Code })
const Inbounds = Schema.Struct({ orders: listOf(Inbound) })

const kind = { ownerService: "LMS", bizType: "TWO_IN", handlerCode: twoInTask.code }

/** Allocates a storage point to each pallet, all or none, and gives the tasks to create. */
export const openInbounds = route(
  Inbounds,
  Effect.fnUntraced(function* ({ orders }: typeof Inbounds.Type, tx: Tx) {
    // Each search goes on from the one before, so that a large wave is not quadratic.
    let lastFound: string | undefined

    const plan = Effect.fnUntraced(function* (inbound: typeof Inbound.Type) {
      const destination = inbound.to ?? (lastFound = yield* findFree(tx, inbound, lastFound))
      if (destination === undefined) return yield* refusal(`No point is free for pallet ${inbound.pallet}`)
      if (!(yield* canStore(tx, inbound, destination))) {
        return yield* refusal(`Point ${destination} is unknown, blocked, occupied or allocated`)
      }
      yield* allocate(tx, inbound, destination)
      yield* placePallet(tx, inbound.pallet, inbound.from)
      return { origin: inbound.from, destination }
    })

    const requests = yield* Effect.forEach(orders, (inbound) =>
      Effect.map(openOrder(tx, inbound, plan(inbound)), (order) => requestsFor(kind, order, inbound)),
    )
    return { requests: requests.flat() }
  }),
)
