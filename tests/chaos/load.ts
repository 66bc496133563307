import { Effect, Random } from "effect"
import { chance, drawInbound, drawOutbound } from "../../services/demo/src/journeys.ts"
import { docks } from "../../services/demo/src/site.ts"
import { unless } from "./retrying.ts"
import type { ChaosSite } from "./site.ts"

/** Journeys of one or two legs, for both owners, with at least so many tasks in all. One in twelve is called off. */
export const drawJourneys = Effect.fnUntraced(function* (tasks: number) {
  const journeys = []
  for (let legs = 0; legs < tasks;) {
    const serial = journeys.length
    const via = (yield* chance(0.15)) ? { point: `TR_${1000 + serial}`, system: "RCS" } : undefined
    const { load, journey } = (yield* chance(0.5))
      ? yield* drawOutbound(serial, false)
      : { load: undefined, journey: yield* drawInbound(serial, false) }
    const cancel = (yield* chance(1 / 12))
      ? { afterMs: yield* Random.nextBetween(0, 250), leg: via && (yield* chance(0.5)) ? 1 : 0 }
      : undefined
    journeys.push({ load, cancel, order: { ...journey, via, system: (yield* chance(0.1)) ? "MUTE" : "RCS" } })
    legs += via ? 2 : 1
  }
  return journeys
})

export type Journey = Effect.Success<ReturnType<typeof drawJourneys>>[number]

/** Opens orders at the owners and creates their tasks, and keeps what nl-task acknowledged. */
export const makeClients = async (site: ChaosSite) => {
  const created: Array<{ requestId: string; id: string }> = []
  /** The tasks whose cancel was answered as certain. */
  const cancelled: Array<string> = []
  const post = (owner: "LMS" | "WMS", path: string, body: object) =>
    site.owners[owner].api.call((send) => send("POST", path, body))
  await post("WMS", "/points", { points: docks })

  const open = async (owner: "LMS" | "WMS", journeys: ReadonlyArray<Journey>) => {
    if (journeys.length === 0) return []
    const orders = journeys.map(({ order }) => order)
    const places = journeys.map(({ order, load }) => [order.pallet, load?.point ?? order.from])
    await site.floor("POST", "/carriers", Object.fromEntries(places))
    if (owner === "LMS") await post(owner, "/points", { points: orders.map(({ to }) => to) })
    else await post(owner, "/stock", { pallets: journeys.map(({ load }) => load) })
    const { requests } = await post(owner, owner === "LMS" ? "/inbounds" : "/outbounds", { orders })
    const legs = Map.groupBy(requests, ({ bizId }) => bizId)
    return journeys.map(({ order, cancel }) => ({ cancel, requests: legs.get(order.bizId) }))
  }

  const send = async ({ requests, cancel }, call = site.call) => {
    const results =
      requests.length === 1
        ? [await call("CreateTask", requests[0])]
        : (await call("BatchCreateTasks", { requests })).results
    const ids = results.map(({ task }) => task.id)
    created.push(...requests.map(({ requestId }, leg) => ({ requestId, id: ids[leg] })))
    if (!cancel) return ids
    await Bun.sleep(cancel.afterMs)
    const request = { taskId: ids[cancel.leg], reason: "The order was changed" }
    const reply = await call("CancelTask", request).catch(unless("TOO_LATE", "CANCEL_REFUSED"))
    if (/CANCELLED|CANCEL_CALLBACK/.test(reply?.task.status)) cancelled.push(request.taskId)
    return ids
  }

  /** Sends these journeys, spread over a time. An owner that is down holds up only its own. */
  const run = (journeys: ReadonlyArray<Journey>, spreadMs: number) =>
    Promise.all(
      Array.from(
        Map.groupBy(journeys, ({ load }) => (load ? "WMS" : "LMS")),
        async ([owner, own]) => {
          const opened = await open(owner, own)
          await Promise.all(
            opened.map((one, index) => Bun.sleep((spreadMs * index) / own.length).then(() => send(one))),
          )
        },
      ),
    )

  return { created, cancelled, open, send, run }
}

export type Clients = Awaited<ReturnType<typeof makeClients>>
