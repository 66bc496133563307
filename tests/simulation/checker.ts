export const caps = { systems: { PLAIN: 150 }, dock: 2 }

/** What clients, fleets and owners know of one task. */
export class Seen {
  request?: { vehicleCode: string; predecessorId: string }
  /** Its orders that a vehicle may still carry out. */
  live = 0
  /** Its dispatches that are still on the network. */
  inTransit = 0
  deliveredTo?: string
  /** Where a vehicle put the load down short of its destination. */
  strandedAt?: string
  eventId?: string
  booked?: "by its owner" | "by hand"
  shownFinal?: string
  /** The operator forced it without making sure of the vehicle, and so answers for what follows. */
  wasOverruled = false
  /** Its handler can never succeed. */
  isPoisoned = false
}

/** Judges the promises from outside. It shares no code with the service, and never reads its store. */
export class Checker {
  readonly violations: Array<string> = []
  readonly counts: Record<string, number> = {}
  readonly tasks = new Map<string, Seen>()
  readonly #idByRequest = new Map<string, string>()
  readonly #moves = new Map<string, number>()
  readonly #lastOnCarrier = new Map<string, number>()

  count = (what: string) => void (this.counts[what] = (this.counts[what] ?? 0) + 1)
  violation = (message: string) => void this.violations.push(message)
  of = (id: string) => this.tasks.getOrInsertComputed(id, () => new Seen())

  #require(holds: unknown, id: string, otherwise: string) {
    if (!holds) this.violation(`Task ${id} ${otherwise}`)
  }

  created(task) {
    const known = this.#idByRequest.getOrInsert(task.requestId, task.id)
    this.#require(known === task.id, task.id, `doubles task ${known}`)
    this.of(task.id).request = task
  }

  taskShown({ id, status }) {
    const seen = this.of(id)
    const event = { TASK_STATUS_FINISHED: "FINISH", TASK_STATUS_CANCELLED: "CANCEL" }[status]
    if (!event) return
    this.#require(seen.booked && seen.eventId === `${id}:${event}`, id, `is ${status} without a confirmation`)
    this.#require((seen.shownFinal ??= status) === status, id, "left a final state")
  }

  #occupy(task, point: string, by: number) {
    const moves = (this.#moves.get(point) ?? 0) + by
    this.#moves.set(point, moves)
    const cap =
      point === task.vehicleCode ? 1 : point.startsWith("DOCK") ? caps.dock : (caps.systems[point] ?? Infinity)
    this.#require(by < 0 || moves <= cap, task.id, `is move ${moves} at once of ${point}`)
  }

  orderStarted(task) {
    const { id, vehicleCode, predecessorId } = task
    const seen = this.of(id)
    this.#require(seen.live === 0 && !seen.deliveredTo, id, "was sent twice")
    this.#require(!seen.eventId || seen.wasOverruled, id, "was started after its outcome")
    const before = predecessorId === "0" ? undefined : this.of(predecessorId)
    this.#require(
      !before || before.deliveredTo || before.wasOverruled,
      id,
      "started before its predecessor had delivered",
    )
    this.#require(
      Number(id) >= (this.#lastOnCarrier.get(vehicleCode) ?? 0),
      id,
      "started after a later task of its carrier",
    )
    this.#lastOnCarrier.set(vehicleCode, Number(id))
    seen.live++
    for (const name of [vehicleCode, task.externalSystem, task.startPointCode, task.endPointCode])
      this.#occupy(task, name, 1)
  }

  orderRedirected(task, from: string, to: string) {
    if (to !== "OUTSIDE" && to !== task.endPointCode) this.count("redirects")
    this.#occupy(task, from, -1)
    this.#occupy(task, to, 1)
  }

  orderEnded(task, end: string, isDelivered: boolean) {
    const seen = this.of(task.id)
    seen.live--
    if (isDelivered) seen.deliveredTo = end
    for (const name of [task.vehicleCode, task.externalSystem, task.startPointCode, end]) this.#occupy(task, name, -1)
  }

  callbackArrived({ taskId: id, eventId, eventType, actualPointCode, picked }) {
    const seen = this.of(id)
    this.#require(eventId === `${id}:${eventType.slice("EVENT_TYPE_".length)}`, id, `has the event id ${eventId}`)
    this.#require((seen.eventId ??= eventId) === eventId, id, "got both a finish and a cancel")
    if (seen.wasOverruled) return
    if (eventType === "EVENT_TYPE_FINISH") {
      this.#require(
        seen.deliveredTo === actualPointCode,
        id,
        `is booked at ${actualPointCode}, but was delivered to ${seen.deliveredTo}`,
      )
    } else {
      this.#require(seen.live === 0 && !seen.deliveredTo, id, "was rolled back while a vehicle could carry it out")
      const isTold = seen.strandedAt === actualPointCode || (picked && actualPointCode === "")
      this.#require(
        !seen.strandedAt || isTold,
        id,
        `is booked at ${actualPointCode}, but was left at ${seen.strandedAt}`,
      )
    }
  }

  booked(id: string, eventId: string, how: Seen["booked"]) {
    const seen = this.of(id)
    this.#require(!seen.booked, id, "was booked twice")
    this.#require((seen.eventId ??= eventId) === eventId, id, "was booked for the other event")
    seen.booked = how
    this.count(how === "by hand" ? "booked by hand" : eventId.endsWith("FINISH") ? "finished" : "cancelled")
  }

  /** After the calm phase, with every task as the service lists it. */
  drained(listed: Iterable<{ id: string; status: string; holdsCarrier: boolean }>) {
    for (const task of listed) {
      this.taskShown(task)
      const seen = this.of(task.id)
      this.#require(seen.shownFinal && !task.holdsCarrier, task.id, `is stuck: ${JSON.stringify(task)}`)
      this.#require(seen.request, task.id, "was never asked for")
    }
    for (const [id, seen] of this.tasks) this.#require(seen.shownFinal || this.violations.length > 0, id, "is lost")
  }
}
