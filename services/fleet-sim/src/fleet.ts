import type { Behaviour } from "./behaviour.ts"
import type { Faults } from "./faults.ts"
import type { Ledger } from "./ledger.ts"
import type { Move, News, Order, Phase } from "./order.ts"

export interface Floor {
  readonly name: string
  readonly ledger: Ledger
  readonly faults: Faults
  readonly behaviour: () => Behaviour
  readonly tell: (order: Order, news: News) => void
}

/** The orders and vehicles of one system, whatever its wire format. Nothing moves but by `step`. */
export class Fleet {
  readonly orders = new Map<string, Order>()
  readonly live = new Set<Order>()
  private readonly resumeAt = new Map<Order, number>()
  private readonly idleVehicles: Array<string> = []
  private vehiclesMade = 0
  private readonly floor: Floor

  constructor(floor: Floor) {
    this.floor = floor
  }

  /** Nothing if the name is taken. */
  accept(move: Move, notBefore = 0): Order | undefined {
    const known = this.orders.get(move.name)
    if (known) {
      known.dispatches++
      return undefined
    }
    const order: Order = {
      ...move,
      system: this.floor.name,
      phase: "queued",
      state: "live",
      withdrawn: false,
      vehicle: "",
      picked: false,
      putDownAt: "",
      dispatches: 1,
      notBefore,
    }
    this.orders.set(order.name, order)
    this.floor.ledger.orders.push(order)
    this.activate(order)
    return order
  }

  /** False if it is refused. Accepting says nothing yet of how the order ends. */
  cancel(order: Order): boolean {
    if (order.state !== "live" && order.state !== "failed") return order.state === "cancelled"
    const hasLoad = order.picked || order.phase === "picking"
    if (hasLoad && this.floor.behaviour().cancelWithLoad === "refuse") return false
    if (order.state === "live" && this.floor.faults.draw("withdrawal", order)) return true
    order.withdrawn = true
    if (order.state === "failed" || order.phase === "queued") this.stop(order)
    return true
  }

  redirect(order: Order, to: string): boolean {
    if (order.state !== "live" || order.withdrawn || order.phase === "unloading") return false
    if (order.phase === "entering" && to !== order.to) order.phase = "carrying"
    this.aim(order, to)
    return true
  }

  /** Lets a waiting vehicle go on. One that waits to enter may be given another point. */
  release(order: Order, to = order.to): boolean {
    if (order.state !== "live" || (order.phase !== "leaving" && order.phase !== "entering")) return false
    if (order.phase === "entering") this.aim(order, to)
    order.phase = order.phase === "leaving" ? "carrying" : "unloading"
    return true
  }

  fail(order: Order, resumeAfterMs?: number): void {
    if (order.state !== "live") return
    this.end(order, "failed")
    if (resumeAfterMs !== undefined) this.resumeAt.set(order, Date.now() + resumeAfterMs)
  }

  resume(order: Order): void {
    this.resumeAt.delete(order)
    if (order.state !== "failed") return
    this.activate(order)
    this.floor.tell(order, "resumed")
    if (order.phase === "leaving" || order.phase === "entering") this.floor.tell(order, order.phase)
  }

  /** Cancels at once, as the system's own operator would. */
  stop(order: Order): void {
    if (order.state !== "live" && order.state !== "failed") return
    const { cancelWithLoad } = this.floor.behaviour()
    if (order.picked && cancelWithLoad !== "keep") this.putDown(order, cancelWithLoad === "drop" ? "aisle" : order.from)
    this.end(order, "cancelled")
  }

  /** Forgets every order. Vehicles stop where they are. */
  restart(): void {
    for (const order of this.orders.values()) {
      if (order.state === "live" || order.state === "failed") this.end(order, "forgotten")
    }
    this.orders.clear()
  }

  stepAll(): void {
    for (const [order, at] of this.resumeAt) if (at <= Date.now()) this.resume(order)
    for (const order of this.live) this.step(order)
  }

  step(order: Order): void {
    if (order.state !== "live") return
    const { phase } = order
    // A pick or an unload that has begun is carried out.
    if (order.withdrawn && phase !== "picking" && phase !== "unloading") return this.stop(order)
    if (phase === "leaving" || phase === "entering" || (phase === "queued" && !this.mayStart(order))) return
    const fault = this.floor.faults.draw(phase, order)
    if (fault) return fault.kind === "fail" ? this.fail(order, fault.delayMs) : this.stop(order)

    const { ledger, tell } = this.floor
    switch (phase) {
      case "queued":
        order.vehicle = this.idleVehicles.pop() ?? `${this.floor.name}-${++this.vehiclesMade}`
        order.phase = "to-pick"
        ledger.record("start", order, order.from)
        return tell(order, "started")
      case "to-pick":
        order.phase = "picking"
        return
      case "picking":
        order.picked = true
        ledger.record("pick", order, order.from)
        tell(order, "picked")
        return order.withdrawn ? this.stop(order) : this.pass(order, "leave", "leaving", "carrying")
      case "carrying":
        return this.pass(order, "enter", "entering", "unloading")
      case "unloading":
        this.putDown(order, order.to)
        return this.end(order, "finished")
    }
  }

  private mayStart(order: Order) {
    const busy = this.vehiclesMade - this.idleVehicles.length
    return busy < this.floor.behaviour().vehicles && order.notBefore <= Date.now()
  }

  private pass(order: Order, gate: "enter" | "leave", waiting: Phase & News, beyond: Phase) {
    const mustAsk = this.floor.behaviour().gates.includes(gate)
    order.phase = mustAsk ? waiting : beyond
    if (mustAsk) this.floor.tell(order, waiting)
  }

  private aim(order: Order, to: string) {
    this.floor.ledger.count(order, -1)
    order.to = to
    this.floor.ledger.count(order, 1)
  }

  private putDown(order: Order, point: string) {
    order.putDownAt = point
    this.floor.ledger.record("put-down", order, point)
  }

  private activate(order: Order) {
    order.state = "live"
    this.live.add(order)
    this.floor.ledger.count(order, 1)
  }

  private end(order: Order, state: Exclude<Order["state"], "live">) {
    if (this.live.delete(order)) this.floor.ledger.count(order, -1)
    order.state = state
    const isEmpty = !order.picked || order.putDownAt !== ""
    if (order.vehicle && state !== "failed" && isEmpty) this.idleVehicles.push(order.vehicle)
    if (state !== "forgotten") this.floor.tell(order, state)
  }
}
