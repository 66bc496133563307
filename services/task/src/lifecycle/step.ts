import { limits, type Reason } from "@nl-task/contracts"
import type { Audit } from "./command.ts"
import type { EventType } from "./event-types.ts"
import { type Refusal, refusalOf } from "./refusal.ts"
import type { Facts, Rules } from "./rules.ts"
import type { AttentionReason, HistoryEvent, Side, Spec, State, Status, Task, Work } from "./task.ts"

export type Note = Omit<HistoryEvent, "type" | "status">

export const audited = ({ actor, reason }: Audit, detail = ""): Note => ({
  actor,
  message: reason && detail ? `${reason} (${detail})` : reason || detail,
})

/** Keeps a fault that repeats for days from flooding the history: the first three, then the 4th, 8th, 16th… */
export const isNoteworthy = (count: number): boolean => count <= 3 || (count & (count - 1)) === 0

/** One decision in the making: the next task and its events. The task that it began with is never touched. */
export class Step {
  task: Task
  readonly events: Array<HistoryEvent> = []
  readonly now: number
  readonly rules: Rules
  readonly hasRoom: Facts["hasRoom"]

  constructor(task: Task, facts: Facts) {
    this.task = task
    this.now = facts.now
    this.rules = facts.rules
    this.hasRoom = facts.hasRoom
  }

  set(patch: Partial<State>): void {
    this.task = { ...this.task, ...patch }
  }

  amend(patch: Partial<Pick<Spec, "startPointCode" | "endPointCode" | "priority">>): void {
    this.task = { ...this.task, spec: { ...this.task.spec, ...patch } }
  }

  /** Changes the status. The event that says so is recorded next. */
  enter(status: Status, patch: Partial<State> = {}): void {
    this.set({ ...patch, status, since: this.now })
  }

  /** Past the limit of a history, only outcomes and what people did are kept. */
  record(type: EventType, note: Note = {}, { always = false } = {}): void {
    const { eventCount, status } = this.task
    if (eventCount + this.events.length >= limits.eventsPerTask && !always && !note.actor) return
    this.events.push({ type, status, ...note })
  }

  alert(reason: AttentionReason, message: string): void {
    if (this.task.alert?.message !== message) this.set({ alert: { reason, message } })
  }

  refuse(reason: Reason, advice: string, field?: string): Refusal {
    return refusalOf(this.task, reason, advice, field)
  }

  /** The number of a new cancel, redirect or gate. */
  nextRequest(): number {
    this.set({ requests: this.task.requests + 1 })
    return this.task.requests
  }

  work(side: Side, patch: Partial<Work>): void {
    this.set({ [side]: { ...this.task[side], ...patch } })
  }

  /** Ends the call in flight and names it, unless the result is of another attempt. */
  endCall<S extends Side>(side: S, attempt: number, result: "answered" | "failed"): Task[S]["calling"] {
    const { calling, attempt: current, failures } = this.task[side]
    if (!calling || attempt !== current) return null
    this.work(side, { calling: null, leaseUntil: 0, failures: result === "failed" ? failures + 1 : 0 })
    return calling
  }

  /** Drops the result of the call in flight, which something newer has overtaken. */
  abandon(side: Side): void {
    this.work(side, { calling: null, leaseUntil: 0 })
  }

  /** Makes the next call due at once, or as soon as the one in flight has ended. */
  prompt(side: Side): void {
    this.work(side, { dueAt: this.now, tries: 0 })
  }

  /** Makes the next call due after a delay, unless it was prompted meanwhile. */
  schedule(side: Side, delayMs: number, tries: number): void {
    this.work(side, { dueAt: this.task[side].dueAt || this.now + delayMs, tries })
  }

  backOff(side: Side): void {
    const { firstBackOffMs, maxBackOffMs } = this.rules.timing
    const { tries } = this.task[side]
    this.schedule(side, Math.min(firstBackOffMs * 2 ** tries, maxBackOffMs), tries + 1)
  }

  /** Notes a failed call. `count` is how many in a row. */
  noteFailure(type: EventType, message: string, count: number): void {
    this.set({ lastError: message })
    if (isNoteworthy(count)) this.record(type, { message: count > 1 ? `${message} (failure ${count})` : message })
  }
}
