import { Effect } from "effect"
import type { Checker } from "./checker.ts"
import type { Peer, Replicas } from "./replicas.ts"
import type { World } from "./world.ts"

interface Order {
  readonly task
  state: "ACCEPTED" | "EXECUTING" | "FAILED" | "FINISHED" | "CANCELLED"
  end: string
  picked: boolean
  isLive: boolean
  isWithdrawn: boolean
  /** Set while the vehicle stands at its destination and waits to be let in. */
  release?: () => void
}

const abilities = {
  canAsk: true,
  canRedirect: false,
  remembersOrders: false,
  cancelIsFinal: false,
  needsRelease: false,
}
export const fleetKinds = {
  PLAIN: { ...abilities, canRedirect: true },
  REMEMBERING: { ...abilities, remembersOrders: true },
  MUTE: { ...abilities, canAsk: false, cancelIsFinal: true, needsRelease: true },
}

/** A scripted external system. Unless it remembers orders, it sends a vehicle for every dispatch that it gets. */
export class Fleet implements Peer {
  readonly #orders = new Map<string, Order>()
  readonly #world: World
  readonly #checker: Checker
  readonly #site: () => Replicas
  readonly abilities: typeof abilities
  #events = 0

  constructor(kind: typeof abilities, world: World, checker: Checker, site: () => Replicas) {
    this.abilities = kind
    this.#world = world
    this.#checker = checker
    this.#site = site
  }

  onSent = (call: string, { task }) => {
    const seen = call === "dispatch" ? this.#checker.of(task.id) : { inTransit: 0 }
    seen.inTransit++
    return () => seen.inTransit--
  }

  calls = {
    dispatch: ({ task }) => {
      if (this.abilities.remembersOrders && this.#orders.has(task.orderName)) return { outcome: "accepted" }
      if (this.#world.fault(0.02)) return { outcome: this.#world.chance(0.7) ? "busy" : "rejected" }
      const order: Order = {
        task,
        state: "ACCEPTED",
        end: task.endPointCode,
        picked: false,
        isLive: true,
        isWithdrawn: false,
      }
      this.#orders.set(task.orderName, order)
      this.#checker.orderStarted(task)
      this.#world.outside.fork(this.#drive(order))
      return { outcome: "accepted" }
    },
    ask: ({ task }) => {
      const order = this.#orders.get(task.orderName)
      return order ? { state: order.state, ...this.#details(order) } : { state: "UNKNOWN_ORDER" }
    },
    cancel: ({ task }) => {
      const order = this.#orders.get(task.orderName)
      if (!order) return { outcome: "unknown-order" }
      if (order.state === "CANCELLED") return { outcome: "accepted" }
      if (this.abilities.cancelIsFinal) {
        if (order.picked) return { outcome: "refused" }
        this.#end(order, "CANCELLED")
      } else if (this.#world.chance(0.2)) return { outcome: "refused" }
      else if (order.state === "FAILED") this.#stop(order, false)
      // Accepted, also for an order that has finished, or that will deliver all the same.
      else if (this.#world.chance(0.8)) order.isWithdrawn = true
      return { outcome: "accepted" }
    },
    redirect: ({ task }) => {
      const order = this.#orders.get(task.orderName)
      if (!order?.isLive || order.release || this.#world.chance(0.2)) return { outcome: "refused" }
      this.#redirect(order, task.requestedEndPointCode)
      return { outcome: "accepted" }
    },
    release: ({ task }) => {
      const order = this.#orders.get(task.orderName)
      if (!order?.release || !order.isLive) return
      this.#redirect(order, task.endPointCode)
      order.release()
    },
  }

  /** What an operator does before attesting that an order is dead. */
  scrap({ orderName, forced }) {
    const order = this.#orders.get(orderName)
    if (order?.state === "FAILED" || (forced && order?.end === "OUTSIDE")) this.#stop(order, false)
  }

  #details = ({ picked, state, task }: Order) => ({
    picked,
    actualPointCode: state === "CANCELLED" && picked && Number(task.id) % 2 === 0 ? "AISLE" : "",
  })

  #redirect(order: Order, point: string) {
    if (point !== order.end) this.#checker.orderRedirected(order.task, order.end, point)
    order.end = point
  }

  #stop(order: Order, isDelivered: boolean) {
    if (!order.isLive) return
    order.isLive = false
    this.#checker.orderEnded(order.task, order.end, isDelivered)
    if (order.picked && !isDelivered) this.#checker.of(order.task.id).strandedAt = "AISLE"
  }

  #end(order: Order, state: "FINISHED" | "CANCELLED") {
    this.#stop(order, state === "FINISHED")
    this.#enter(order, state)
  }

  /** Feedback may be lost, come twice, or overtake another. A system that cannot be asked never gives up on one. */
  #enter(order: Order, state: Order["state"]) {
    order.state = state
    const world = this.#world
    const report = {
      orderName: order.task.orderName,
      externalEventId: `e${++this.#events}`,
      type: `FEEDBACK_TYPE_${state}`,
      ...this.#details(order),
    }
    if (this.abilities.canAsk && world.fault(0.05)) return this.#checker.count("lost feedback")
    for (let copies = world.fault(0.05) ? 2 : 1; copies > 0; copies--)
      world.outside.fork(this.#site().call("ReportFeedback", report))
  }

  #act = (order: Order, type: string, pointCode = "") =>
    this.#site().call("ReportAction", {
      orderName: order.task.orderName,
      externalEventId: type,
      type: `ACTION_TYPE_${type}`,
      pointCode,
    })

  /** Travels for a while. False if the order has ended meanwhile. */
  #travel = Effect.fnUntraced({ self: this }, function* (order: Order) {
    const world = this.#world
    yield* Effect.sleep(world.between(100, 1500))
    if (order.isLive && world.fault(0.01)) {
      this.#enter(order, "FAILED")
      yield* Effect.sleep(world.between(1000, 20_000))
      if (!world.chance(0.5)) this.#stop(order, false)
      if (order.isLive) this.#enter(order, "EXECUTING")
    }
    if (order.isLive && !this.abilities.remembersOrders && world.fault(0.003)) {
      this.#checker.count("forgotten orders")
      this.#stop(order, false)
      this.#orders.delete(order.task.orderName)
    }
    if (order.isLive && (order.isWithdrawn || (!this.abilities.cancelIsFinal && world.fault(0.003))))
      this.#end(order, "CANCELLED")
    return order.isLive
  })

  #askToEnter = Effect.fnUntraced({ self: this }, function* (order: Order) {
    const { end } = order
    let isLetIn = false
    order.release = () => (isLetIn = true)
    // A vehicle that waits outside takes up no point.
    this.#redirect(order, "OUTSIDE")
    do {
      const { decision, pointCode } = yield* this.#act(order, "APPLY_ENTER", end)
      if (this.abilities.needsRelease) break
      if (!decision && order.isLive) this.#end(order, "CANCELLED")
      isLetIn = decision !== "ACTION_DECISION_WAIT"
      if (isLetIn && order.isLive) this.#redirect(order, pointCode || end)
    } while (!isLetIn && (yield* this.#travel(order)))
    while (!isLetIn && order.isLive) yield* Effect.sleep(500)
  })

  #drive = Effect.fnUntraced({ self: this }, function* (order: Order) {
    const isTalkative = this.#world.chance(0.1)
    if (this.#world.chance(0.3)) this.#enter(order, "EXECUTING")
    if (!(yield* this.#travel(order))) return
    Object.assign(order, { picked: true, state: "EXECUTING" })
    if (isTalkative) this.#world.outside.fork(this.#act(order, "PICKED"))
    if (!(yield* this.#travel(order))) return
    if (isTalkative) yield* this.#askToEnter(order)
    if (order.isLive) this.#end(order, "FINISHED")
  })
}
