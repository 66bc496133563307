import type { SqlError } from "@nl-task/sql"
import { Effect, Result } from "effect"
import { claimsOf, pointResource } from "../lifecycle/claims.ts"
import type { Command } from "../lifecycle/command.ts"
import { type Decision, decide } from "../lifecycle/decide.ts"
import type { Refusal } from "../lifecycle/refusal.ts"
import type { Facts } from "../lifecycle/rules.ts"
import { type HistoryEvent, outcomeOf, type Spec, type Task } from "../lifecycle/task.ts"
import type { Lookups } from "../store/lookups.ts"
import type { Site } from "../store/site.ts"
import type { Changes, Transaction } from "../store/store.ts"
import type { Tables } from "../store/tables.ts"
import type { Policy } from "./policy.ts"
import type { Recall } from "./recall.ts"
import { recount } from "./recount.ts"

interface Entry {
  readonly before: Task | undefined
  task: Task
  readonly events: Array<HistoryEvent>
}

/** A task that depends on another, as its successor or as the next on its carrier. */
type Link = readonly [follower: number, leader: number]

/** The tasks that one transaction has read, with what it has decided about them so far. */
export class Batch {
  readonly now: number
  readonly policy: Policy
  readonly lookups: Lookups
  readonly recall: Recall
  site: Site
  readonly siteEvents: Array<HistoryEvent> = []
  readonly notices: Array<Tables["notice"]> = []
  /** The caps and pauses that have given way, and so may let a blocked task go. */
  readonly freed = new Set<string>()

  readonly #siteBefore: Site
  readonly #entries = new Map<number, Entry>()
  readonly #storedClaims = new Map<string, number>()
  readonly #claimChanges = new Map<string, number>()
  #links: Array<Link> = []

  constructor(transaction: Transaction, policy: Policy, recall: Recall, now: number) {
    this.site = this.#siteBefore = transaction.site
    this.lookups = transaction.lookups
    this.policy = policy
    this.recall = recall
    recall.check(this.site.revision)
    this.now = now
  }

  get(id: number | undefined): Task | undefined {
    return id === undefined ? undefined : this.#entries.get(id)?.task
  }

  /** The task as it is now in this batch. */
  latest(task: Task): Task {
    return this.get(task.spec.id) ?? task
  }

  get tasks(): ReadonlyArray<Task> {
    return Array.from(this.#entries.values(), ({ task }) => task)
  }

  /** Takes in tasks that were read under this transaction's lock, before it decided anything about them. */
  readonly hold = (tasks: ReadonlyArray<Task>): void => {
    for (const task of tasks) this.#entries.set(task.spec.id, { before: task, task, events: [] })
  }

  load(ids: Iterable<number>): Effect.Effect<void, SqlError> {
    const missing = new Set<number>()
    for (const id of ids) {
      if (this.#entries.has(id)) continue
      const recalled = this.recall.tasks.get(id)
      if (recalled) this.hold([recalled])
      else missing.add(id)
    }
    return missing.size === 0
      ? Effect.void
      : Effect.map(this.lookups.tasks([...missing], { payloads: "small" }), this.hold)
  }

  /** Makes `claims` and `room` right for these resources. */
  loadClaims(resources: Iterable<string>): Effect.Effect<void, SqlError> {
    const missing = [...new Set(resources)].filter(
      (resource) => !this.#storedClaims.has(resource) && this.policy.capOf(resource) < Infinity,
    )
    if (missing.length === 0) return Effect.void
    return Effect.map(this.lookups.claims(missing, this.#siteBefore), (counts) =>
      counts.forEach((count, resource) => this.#storedClaims.set(resource, count)),
    )
  }

  readonly claims = (resource: string): number =>
    (this.#storedClaims.get(resource) ?? 0) + (this.#claimChanges.get(resource) ?? 0)

  readonly #hasRoom = (pointCode: string) =>
    this.claims(pointResource(pointCode)) < this.policy.capOf(pointResource(pointCode))

  factsFor(spec: Spec): Facts {
    return { now: this.now, rules: this.policy.rulesFor(spec), hasRoom: this.#hasRoom }
  }

  /** Takes in a new task. */
  add({ task, events }: Decision): void {
    const { id, predecessorId } = task.spec
    this.#entries.set(id, { before: undefined, task, events: [...events] })
    if (predecessorId !== 0) this.#links.push([id, predecessorId])
    if (task.ahead !== 0 && task.ahead !== predecessorId) this.#links.push([id, task.ahead])
  }

  /** Decides a command about a task of this batch. */
  apply({ spec }: Task, command: Command): Result.Result<Decision, Refusal> {
    const entry = this.#entries.get(spec.id) as Entry
    const before = entry.task
    const result = decide(before, command, this.factsFor(spec))
    if (Result.isFailure(result) || result.success.task === before) return result
    const { task, events } = result.success
    entry.task = task
    entry.events.push(...events)
    if (this.policy.hasCaps) this.#moveClaims(claimsOf(before), claimsOf(task))

    if (task.ahead !== before.ahead && task.ahead !== 0 && task.holdsCarrier) this.#links.push([spec.id, task.ahead])
    if (task.behind !== 0 && task.holdsCarrier !== before.holdsCarrier) this.#links.push([task.behind, spec.id])
    if (outcomeOf(task) && (task.status !== before.status || task.redirect !== before.redirect)) {
      for (const successor of task.successors) this.#links.push([successor, spec.id])
    }
    return result
  }

  #moveClaims(before: ReadonlyArray<string>, after: ReadonlyArray<string>) {
    const change = (resource: string, by: number) =>
      this.#claimChanges.set(resource, (this.#claimChanges.get(resource) ?? 0) + by)
    for (const resource of after) if (!before.includes(resource)) change(resource, 1)
    for (const resource of before) {
      if (after.includes(resource)) continue
      change(resource, -1)
      if (this.policy.capOf(resource) < Infinity) this.freed.add(resource)
    }
  }

  /** Tells tasks what became of those that they depend on, and so on down each chain. */
  cascade(): Effect.Effect<void, SqlError> {
    const links = this.#links
    if (links.length === 0) return Effect.void
    this.#links = []
    return Effect.flatMap(this.load(links.flat()), () => {
      for (const [followerId, leaderId] of links) {
        const follower = this.get(followerId)
        const leader = this.get(leaderId)
        if (!follower || !leader) continue
        this.apply(leader, { _tag: "Followed", by: follower })
        this.apply(follower, { _tag: "Neighbour", other: leader })
      }
      return this.cascade()
    })
  }

  /** What is to be written, or undefined if nothing is. */
  changes(): Changes | undefined {
    const tasks = [...this.#entries.values()]
      .filter(({ before, task }) => task !== before)
      .map(({ before, task, events }) => ({ before, task, events, rules: this.policy.rulesFor(task.spec) }))
    const { now, siteEvents, notices } = this
    if (tasks.length === 0 && siteEvents.length === 0 && this.site === this.#siteBefore) return undefined
    return { now, tasks, siteEvents, notices, ...recount(this.site, tasks, now) }
  }
}
