import type { Order } from "./order.ts"

export interface LedgerEvent {
  readonly type: "start" | "pick" | "put-down"
  readonly system: string
  readonly order: string
  readonly carrier: string
  readonly point: string
}

/** Counts what is going on for each key, and remembers the most there ever was. */
class Gauge {
  private readonly now = new Map<string, number>()
  readonly peaks = new Map<string, number>()

  add(key: string, change: number): void {
    const count = (this.now.get(key) ?? 0) + change
    if (count === 0) this.now.delete(key)
    else this.now.set(key, count)
    if (count > (this.peaks.get(key) ?? 0)) this.peaks.set(key, count)
  }
}

/** What physically happened, over all systems of a site. It outlives a system's restart. */
export class Ledger {
  readonly orders: Array<Order> = []
  readonly events: Array<LedgerEvent> = []
  /** A point, or "on <vehicle>". A carrier that was never placed is taken to be wherever it is first picked. */
  readonly carriers = new Map<string, string>()
  /** Picks at a point where the carrier was not. */
  readonly emptyPicks: Array<LedgerEvent> = []
  private readonly moves = { systems: new Gauge(), points: new Gauge(), carriers: new Gauge() }

  /** A move counts while its order is live. */
  count({ system, carrier, from, to }: Order, change: 1 | -1): void {
    this.moves.systems.add(system, change)
    this.moves.carriers.add(carrier, change)
    this.moves.points.add(from, change)
    if (to !== from) this.moves.points.add(to, change)
  }

  record(type: LedgerEvent["type"], { system, name, carrier, vehicle }: Order, point: string): void {
    const event = { type, system, order: name, carrier, point }
    this.events.push(event)
    if (type === "pick" && (this.carriers.get(carrier) ?? point) !== point) this.emptyPicks.push(event)
    if (type !== "start") this.carriers.set(carrier, type === "pick" ? `on ${vehicle}` : point)
  }

  get peaks() {
    const { systems, points, carriers } = this.moves
    return {
      systems: Object.fromEntries(systems.peaks),
      points: Object.fromEntries(points.peaks),
      carriers: Object.fromEntries(carriers.peaks),
    }
  }

  toJSON() {
    const { orders, events, emptyPicks, peaks } = this
    return { orders, events, carriers: Object.fromEntries(this.carriers), emptyPicks, peaks }
  }
}
