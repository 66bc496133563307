import { type Effect, Schema } from "effect"
import type { Behaviour } from "../behaviour.ts"
import type { CallKind } from "../faults.ts"
import type { Fleet } from "../fleet.ts"
import type { News, Order } from "../order.ts"

export interface Request {
  readonly method: string
  /** Without the query. */
  readonly path: string
  readonly body: unknown
}

export interface Reply {
  readonly status: number
  readonly body?: unknown
}

/** A request that was understood. It is carried out by `run`, unless a fault comes between. */
export interface Call {
  readonly kind: CallKind
  readonly name: string
  readonly carrier?: string
  readonly run: () => Reply
  /** How this format says no. */
  readonly refusal: Reply
}

/** Posts to nl-task until it answers, and gives the answer's body. */
export type Post = (path: string, body: unknown) => Effect.Effect<unknown>

export interface Link {
  readonly fleet: Fleet
  readonly behaviour: () => Behaviour
  readonly post: Post
}

/** One wire format in front of a fleet. */
export interface Wire {
  readonly defaults?: Partial<Behaviour>
  route(request: Request, fleet: Fleet): Call | Reply | undefined
  /** The report of a piece of news, worded now and sent later. A format that is only polled has none. */
  report?(order: Order, news: News, eventId: string, link: Link): Effect.Effect<unknown> | undefined
}

export const ok = (body?: unknown): Reply => ({ status: 200, body })

/** Routes a body that fits the schema, and answers any other with `malformed`. */
export const withBody = <S extends Schema.Top & { readonly DecodingServices: never }>(
  schema: S,
  malformed: Reply,
  route: (body: S["Type"], fleet: Fleet, name: string) => Call | Reply,
) => {
  const fits = Schema.is(schema)
  return (body: unknown, fleet: Fleet, name = ""): Call | Reply => (fits(body) ? route(body, fleet, name) : malformed)
}

/** A call about an order that the fleet may not know by the time it runs. */
export const orderCall = (
  fleet: Fleet,
  call: { kind: CallKind; name: string; unknown: Reply; refusal: Reply },
  run: (order: Order) => Reply | false,
): Call => ({
  ...call,
  run: () => {
    const order = fleet.orders.get(call.name)
    return order ? run(order) || call.refusal : call.unknown
  },
})
