import { Schema } from "effect"
import type { Order } from "../order.ts"
import { ok, orderCall, type Wire, withBody } from "./wire.ts"

const Text = Schema.NonEmptyString
const success = ok({ code: 0, msg: "ok" })
const refusal = ok({ code: 50_001, msg: "refused" })
const malformed = ok({ code: 50_002, msg: "bad parameters" })
const unknown = { status: 404, body: { code: 50_003, msg: "no such order" } }

const stateOf = ({ state, phase }: Order) => {
  if (state !== "live") return state === "cancelled" ? "STOPPED" : state.toUpperCase()
  return phase === "queued" ? "TOBEDISPATCHED" : "RUNNING"
}

const setOrder = withBody(
  Schema.Struct({ id: Text, fromLoc: Text, toLoc: Text, goodsId: Schema.optionalKey(Text) }),
  malformed,
  ({ id: name, fromLoc: from, toLoc: to, goodsId: carrier = name }, fleet) => ({
    kind: "dispatch",
    name,
    carrier,
    run: () => (fleet.accept({ name, carrier, from, to }) ? success : refusal),
    refusal,
  }),
)

const terminate = withBody(Schema.Struct({ id: Text }), malformed, ({ id: name }, fleet) =>
  orderCall(fleet, { kind: "cancel", name, unknown, refusal }, (order) => fleet.cancel(order) && success),
)

/** SEER RDS, which is polled. */
export const seer: Wire = {
  defaults: { cancelWithLoad: "keep" },

  route: ({ method, path, body }, fleet) => {
    if (method === "POST")
      return path === "/setOrder" ? setOrder(body, fleet) : path === "/terminate" ? terminate(body, fleet) : undefined
    const name = /^\/orderDetails\/([^/]+)$/.exec(path)?.[1]
    if (method !== "GET" || !name) return undefined
    return orderCall(fleet, { kind: "ask", name, unknown, refusal }, (order) =>
      ok({ id: name, state: stateOf(order), vehicle: order.vehicle }),
    )
  },
}
