import { closable } from "./scope.ts"
import { Script } from "./script.ts"
import { freePort } from "./servers.ts"

export interface FleetRequest {
  readonly kind: "dispatch" | "ask" | "cancel" | "redirect"
  readonly orderName: string
  readonly body: Record<string, unknown>
  readonly headers: Headers
}

export interface Order {
  readonly state: "ACCEPTED" | "EXECUTING" | "FINISHED" | "CANCELLED" | "FAILED"
  readonly [detail: string]: unknown
}

const route = /^\/tasks(?:\/([^/]+)(?:\/(cancel|destination))?)?$/

/**
 * An external system on the unmapped `http` driver that does nothing by itself. Unscripted, it takes every dispatch
 * as an ACCEPTED order, answers questions from `orders`, and cancels any order that has not finished.
 * A scripted reply is an HTTP status or a Response, and leaves `orders` alone.
 */
export const startFakeFleet = () =>
  closable(async (scope) => {
    const orders = new Map<string, Order>()
    const requests: Array<FleetRequest> = []
    const script = () => new Script<FleetRequest, number | Response>()
    const scripts = { dispatch: script(), ask: script(), cancel: script(), redirect: script() }

    const usualReply = ({ kind, orderName }: FleetRequest) => {
      const order = orders.get(orderName)
      if (kind === "dispatch") {
        if (!order) orders.set(orderName, { state: "ACCEPTED" })
        return order ? 409 : 200
      }
      if (!order) return 404
      if (kind === "ask") return Response.json(order)
      if (order.state === "FINISHED") return 409
      if (kind === "cancel") orders.set(orderName, { state: "CANCELLED" })
      return 200
    }

    const answer = async (http: Request) => {
      const match = route.exec(new URL(http.url).pathname)
      if (!match) return new Response("No such path", { status: 400 })
      const [, named, verb] = match
      const body = http.method === "POST" ? ((await http.json()) as Record<string, unknown>) : {}
      const kind = !named ? "dispatch" : !verb ? "ask" : verb === "cancel" ? "cancel" : "redirect"
      const request = { kind, orderName: named ?? String(body.orderName), body, headers: http.headers } as const
      requests.push(request)
      const reply = (await scripts[kind].answer(request)) ?? usualReply(request)
      return typeof reply === "number" ? Response.json({}, { status: reply }) : reply.clone()
    }

    const port = await freePort()
    const serve = () => Bun.serve({ hostname: "127.0.0.1", port, idleTimeout: 0, fetch: answer })
    let server = serve()
    // Not awaited: it would wait for the calls that are held.
    const stop = () => void server.stop(true)
    await scope.use({ [Symbol.asyncDispose]: async () => stop() })
    const url = `http://127.0.0.1:${port}`

    return {
      ...scripts,
      url,
      /** Its entry under `external-systems`. */
      settings: { driver: "http", url },
      /** By order name. Set or delete one to change what a question is answered. */
      orders,
      /** Every request, in the order of arrival. */
      requests,
      /** Refuses connections until `start`. */
      stop,
      start: () => void (server = serve()),
    }
  })
