import type { SqlError } from "@nl-task/sql"
import { Array as Arr, Effect, Result } from "effect"
import type { Settings } from "../config/settings.ts"
import type { Failure } from "../lifecycle/command.ts"
import type { Timing } from "../lifecycle/rules.ts"
import type { OwnerCall, Side, SystemCall, Task } from "../lifecycle/task.ts"
import type { Lookups } from "../store/lookups.ts"
import { isDispatchQueue, type Place, placeOf, queuesOf } from "../store/queues.ts"
import type { Batch } from "./batch.ts"
import { DispatchGuard } from "./dispatch-guard.ts"
import type { Policy } from "./policy.ts"

/** This replica's slots for calls to one owner or external system, so that a dead one delays only itself. */
export class Lane {
  readonly side: Side
  readonly peer: string
  readonly timeoutMs: number
  readonly queues: ReadonlyArray<string>
  /** The queues that may hold due work. Only a hint: the sweeper finds whatever it misses. */
  readonly backlog = new Set<string>()
  inFlight = 0
  lastSuccessAt = 0
  lastFailureAt = 0
  lastError = ""
  /** The failure of the latest call, if it failed. */
  failure: Failure | undefined
  readonly guard: DispatchGuard
  readonly #slots: number

  constructor(
    side: Side,
    peer: string,
    limits: { readonly timeoutMs: number; readonly slots: number },
    timing: Timing,
  ) {
    this.guard = new DispatchGuard(timing)
    this.side = side
    this.peer = peer
    this.timeoutMs = limits.timeoutMs
    this.#slots = limits.slots
    this.queues = queuesOf(side, peer)
  }

  get free(): number {
    return this.#slots - this.inFlight
  }

  /** Calls to such a peer fail at once. Its backlog is tried only at the sweeper's pace, or it would fill every commit. */
  get isTurningAway(): boolean {
    return this.failure?.kind === "unsent"
  }

  get canTakeMore(): boolean {
    return this.free > 0 && this.backlog.size > 0
  }

  /** How many calls may start from one of its queues. */
  freeFor(queue: string, now: number, free = this.free): number {
    return isDispatchQueue(queue) ? Math.min(free, this.guard.allowance(now)) : free
  }

  /** Notes that a queue has more due work, to be taken as soon as a slot is free. */
  leftOver(queue: string): void {
    if (!this.isTurningAway && !(this.guard.isTripped && isDispatchQueue(queue))) this.backlog.add(queue)
  }

  callEnded(call: SystemCall | OwnerCall | null, now: number, failure: Failure | undefined): void {
    this.inFlight--
    this.failure = failure
    if (!failure) this.lastSuccessAt = now
    else [this.lastFailureAt, this.lastError] = [now, failure.message]
    if (call === "dispatch") this.guard.dispatchEnded(now, failure)
    else this.guard.otherCallEnded(now, failure)
  }
}

export interface Lanes {
  readonly all: ReadonlyArray<Lane>
  readonly of: (task: Task, side: Side) => Lane | undefined
}

/** Bun makes this many HTTP requests at once in the whole process, and queues the rest. It reads the variable at its start. */
const httpRequests = Number(process.env["BUN_CONFIG_MAX_HTTP_REQUESTS"]) || 256

export const makeLanes = (settings: Settings["Service"], { timing }: Policy): Lanes => {
  // Peers that hang must not take up the requests of the others.
  const httpPeers = [...Object.values(settings.owners), ...Object.values(settings["external-systems"])].filter(
    ({ url }) => url,
  )
  const httpShare = Math.max(Math.floor(httpRequests / httpPeers.length), 1)
  const lanesOf = (side: Side, peers: Settings["Service"]["owners" | "external-systems"]) =>
    new Map(
      Object.entries(peers).map(([name, { url, timeout, "max-in-flight": slots }]) => [
        name,
        new Lane(side, name, { timeoutMs: timeout, slots: url ? Math.min(slots, httpShare) : slots }, timing),
      ]),
    )
  const owners = lanesOf("owner", settings.owners)
  const systems = lanesOf("system", settings["external-systems"])
  return {
    all: [...systems.values(), ...owners.values()],
    of: ({ spec }, side) => (side === "owner" ? owners.get(spec.ownerService) : systems.get(spec.externalSystem)),
  }
}

/** A task at the head of a queue towards one side. */
export interface Due {
  readonly id: number
  readonly side: Side
}

/** Finds as much of each backlog as there are free slots. */
export const findDue = (lookups: Lookups, lanes: Lanes, now: number): Effect.Effect<ReadonlyArray<Due>, SqlError> => {
  const heads: Array<Effect.Effect<ReadonlyArray<Due>, SqlError>> = []
  for (const lane of lanes.all) {
    for (const queue of lane.queues) {
      if (lane.free === 0 || !lane.backlog.delete(queue)) continue
      const free = lane.freeFor(queue, now)
      const head = Effect.map(free === 0 ? Effect.succeed([]) : lookups.due(queue, now, free), (ids) => {
        if (ids.length === free) lane.leftOver(queue)
        return ids.map((id) => ({ id, side: lane.side }))
      })
      heads.push(head)
    }
  }
  return Effect.map(Effect.all(heads, { concurrency: "unbounded" }), Arr.flatten)
}

/** A row that was written under other rules may owe nothing now. Left as it is, it would block its queue for ever. */
export const dropStale = (batch: Batch, due: ReadonlyArray<Due>): void => {
  for (const { id, side } of due) {
    const task = batch.get(id)
    if (task && !placeOf(task, side, batch.policy.rulesFor(task.spec)))
      batch.apply(task, { _tag: "Tick", rulesChanged: true })
  }
}

/** The calls that one commit has leased on one lane. */
export interface Leased {
  readonly lane: Lane
  readonly tasks: Arr.NonEmptyReadonlyArray<Task>
}

type Call = Place & { readonly task: Task }

/**
 * How many of a lane's sorted calls are known to come before the part of its backlog that was not read. There may be
 * slots for more, if a call has ended or a head has been cancelled since the reading.
 */
const aheadOfBacklog = (lane: Lane, calls: ReadonlyArray<Call>, heads: ReadonlyArray<Due>): number => {
  const first = lane.queues.findIndex((queue) => lane.backlog.has(queue))
  if (first === -1) return calls.length
  const read = new Set(heads.map(({ id }) => id))
  const isAhead = ({ queue, task }: Call) =>
    lane.queues.indexOf(queue) < first || (queue === lane.queues[first] && read.has(task.spec.id))
  return calls.findLastIndex(isAhead) + 1
}

/** Leases the batch's due calls while their lanes have slots, so that they start as soon as it commits. */
export const leaseDueCalls = (batch: Batch, lanes: Lanes, heads: ReadonlyArray<Due>): ReadonlyArray<Leased> => {
  const due = new Map<Lane, Array<Call>>()
  for (const task of batch.tasks) {
    for (const side of ["system", "owner"] as const) {
      const place = placeOf(task, side, batch.policy.rulesFor(task.spec))
      const lane = place && place.rank <= batch.now ? lanes.of(task, side) : undefined
      if (place && lane) due.getOrInsertComputed(lane, () => []).push({ ...place, task })
    }
  }

  const leased: Array<Leased> = []
  for (const [lane, places] of due) {
    const { side, queues } = lane
    const tasks: Array<Task> = []
    places.sort(
      (a, b) => queues.indexOf(a.queue) - queues.indexOf(b.queue) || a.rank - b.rank || a.task.spec.id - b.task.spec.id,
    )
    const ahead = aheadOfBacklog(lane, places, heads)
    for (const [index, { task, queue }] of places.entries()) {
      if (index >= ahead || lane.freeFor(queue, batch.now, lane.free - tasks.length) === 0) {
        lane.leftOver(queue)
        continue
      }
      const next = Result.getOrUndefined(batch.apply(task, { _tag: "Lease", side }))?.task
      if (!next?.[side].calling || next[side].attempt === task[side].attempt) continue
      if (isDispatchQueue(queue)) lane.guard.dispatchLeased(next.system.leaseUntil)
      tasks.push(next)
    }
    if (Arr.isArrayNonEmpty(tasks)) leased.push({ lane, tasks })
  }
  return leased
}
