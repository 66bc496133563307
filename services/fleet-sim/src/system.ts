import { Effect, FiberHandle, Latch, Schedule } from "effect"
import { type Behaviour, defaultBehaviour } from "./behaviour.ts"
import { type CallKind, type Fault, Faults } from "./faults.ts"
import { Fleet } from "./fleet.ts"
import type { Ledger } from "./ledger.ts"
import { type Handler, listen } from "./listener.ts"
import type { News, Order } from "./order.ts"
import { makeOutbox, makePost } from "./reporter.ts"
import { hikrobot } from "./wire/hikrobot.ts"
import { http } from "./wire/http.ts"
import { opentcs } from "./wire/opentcs.ts"
import { seer } from "./wire/seer.ts"
import type { Call, Reply } from "./wire/wire.ts"

export const wires = { http, hikrobot, seer, opentcs }

export interface SystemOptions extends Partial<Behaviour> {
  readonly format: keyof typeof wires
  /** "host:port". A free port on loopback unless set. */
  readonly listen?: string | undefined
}

const progressNews = new Set<News>(["started", "picked"])

/** One external system: a fleet behind a wire format, on a port of its own, with faults between the two. */
export const makeSystem = Effect.fnUntraced(function* (
  name: string,
  { format, listen: address = "127.0.0.1:0", ...initial }: SystemOptions,
  site: { readonly ledger: Ledger; readonly seed: number },
) {
  const wire = wires[format]
  let current: Behaviour = { ...defaultBehaviour, ...wire.defaults }
  const behaviour = () => current
  const faults = new Faults(`${site.seed}:${name}`)
  const outbox = yield* makeOutbox
  const post = makePost(behaviour)
  const calls: Record<CallKind, number> = { dispatch: 0, ask: 0, cancel: 0, redirect: 0, release: 0 }
  let events = 0

  const tell = (order: Order, news: News) => {
    if (current.reportTo.length === 0 || (current.reports === "final" && progressNews.has(news))) return
    const report = wire.report?.(order, news, `e${++events}`, { fleet, behaviour, post })
    if (!report) return
    // A vehicle at a gate would stand there for ever.
    const fault = news === "entering" || news === "leaving" ? undefined : faults.draw("report", order)
    if (fault?.kind !== "lost-report") outbox.send(order, fault ? Effect.andThen(report, report) : report)
  }
  const fleet: Fleet = new Fleet({ name, ledger: site.ledger, faults, behaviour, tell })

  const held = Latch.makeUnsafe()
  const delay = ({ delayMs }: Fault) => (delayMs === undefined ? held.await : Effect.sleep(delayMs))

  const answer = (call: Call): Effect.Effect<Reply | undefined> => {
    calls[call.kind]++
    const carrier = call.carrier ?? fleet.orders.get(call.name)?.carrier ?? ""
    const fault = faults.draw(call.kind, { name: call.name, carrier })
    const run = Effect.sync(call.run)
    switch (fault?.kind) {
      case "busy":
        return Effect.succeed({ status: 429 })
      case "rejected":
        return Effect.succeed(call.refusal)
      case "lost-request":
        return Effect.undefined
      case "lost-reply":
        return Effect.as(run, undefined)
      case "slow-request":
        return Effect.andThen(delay(fault), run)
      case "slow-reply":
        return Effect.tap(run, delay(fault))
      default:
        return run
    }
  }
  const handle: Handler = (request) => {
    const routed = wire.route(request, fleet) ?? { status: 400, body: { message: `Not a call of ${format}` } }
    return "run" in routed ? answer(routed) : Effect.succeed(routed)
  }
  const listener = yield* listen(address, handle)

  const clock = yield* FiberHandle.make()
  const tick = Effect.sync(() => fleet.stepAll())
  const configure = Effect.fnUntraced(function* (changes: Partial<Behaviour>) {
    current = { ...current, ...changes }
    // A format without reports has no way to ask at a gate.
    if (!wire.report) current = { ...current, gates: [] }
    const { stepMs, down } = current
    yield* FiberHandle.run(clock, stepMs === 0 ? Effect.void : Effect.schedule(tick, Schedule.spaced(stepMs)))
    yield* down ? listener.close : listener.open
  })
  yield* configure(initial)

  return {
    format,
    address: listener.address,
    /** What `url` is set to in nl-task's configuration. */
    url: `http://${listener.address}`,
    fleet,
    faults,
    configure,
    /** Ends the wait of every call that a slow fault without `delayMs` holds. */
    proceed: (): void => void Effect.runSync(held.release),
    status: () => ({ live: fleet.live.size, unreported: outbox.size(), calls, struck: faults.struck }),
  }
})

export type System = Effect.Success<ReturnType<typeof makeSystem>>
