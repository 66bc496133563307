import { Result } from "effect"
import { confirmedByHand, confirmedByReport } from "./confirmation.ts"
import { create, decide } from "./decide.ts"
import { dueAt, owed } from "./owed.ts"
import { eventIdOf } from "./task.ts"
import { waitsOf } from "./waits.ts"

export const second = 1000
export const minute = 60 * second
export const audit = { actor: "operator", reason: "checked on the floor" }

const rulesWith = ({ system = {}, owner = {}, timing = {} }) => ({
  system: {
    canAsk: true,
    canRedirect: true,
    remembersOrders: false,
    cancelIsFinal: false,
    needsRelease: false,
    askAfterMs: 30 * second,
    leaseMs: 6 * second,
    ...system,
  },
  owner: { canRelay: true, leaseMs: 6 * second, ...owner },
  timing: {
    firstBackOffMs: second,
    maxBackOffMs: 30 * second,
    republishMs: minute,
    handlerLimitMs: 5 * second,
    attentionAfterFailures: 5,
    overdueMs: {
      CREATED: 24 * 60 * minute,
      READY: 30 * minute,
      ISSUING: minute,
      ISSUED: 10 * minute,
      EXECUTING: 30 * minute,
      CANCEL_PENDING_EXTERNAL: 2 * minute,
      FINISHED_CALLBACK_PENDING: 5 * minute,
      CANCEL_CALLBACK_PENDING: 5 * minute,
      ACTION: 5 * minute,
    },
    ...timing,
  },
})

export const start = Date.UTC(2026, 6, 13)

const specWith = (spec) => ({
  id: 7,
  taskNo: "T202607130001",
  requestId: "",
  fingerprint: "",
  ownerService: "LMS",
  bizType: "TWO_IN",
  bizId: "1000001",
  handlerCode: "LMS_TWO_IN_TASK",
  externalSystem: "ACS",
  externalTaskType: "",
  startPointCode: "IN",
  endPointCode: "A1",
  vehicleCode: "P001",
  priority: 0,
  requestPayload: "",
  dispatchPayload: "",
  notBefore: 0,
  predecessorId: 0,
  startAfter: "FINISHED",
  createdAt: start,
  traceparent: "",
  ...spec,
})

const sideOf = (call) => (["callback", "picked", "gate"].includes(call) ? "owner" : "system")

const answerTags = {
  dispatch: "Dispatched",
  ask: "Asked",
  cancel: "CancelAnswered",
  redirect: "RedirectAnswered",
  release: "Released",
  callback: "Published",
  picked: "Relayed",
  gate: "Relayed",
}

/** One task with its clock and history, told command by command. It plays the engine's part. The point FULL is full. */
export class Story {
  now = start
  reports = 0
  task
  events
  rules

  constructor(options = {}) {
    const { spec = {}, held = false, ahead = 0 } = options
    this.rules = rulesWith(options)
    const { task, events } = create(specWith(spec), { held, ahead, actor: "" }, this.facts)
    this.task = task
    this.events = [...events]
  }

  get facts() {
    return { now: this.now, rules: this.rules, hasRoom: (pointCode) => pointCode !== "FULL" }
  }
  get status() {
    return this.task.status
  }
  get attention() {
    return this.task.attention?.reason
  }
  get waits() {
    return waitsOf(this.task).map(({ kind }) => kind)
  }
  count(type) {
    return this.events.filter((event) => event.type === type).length
  }
  /** The call that a side is owed, and in how many milliseconds. */
  next(side) {
    const call = owed(this.task, side, this.rules)
    return call && [call, Math.max(0, dueAt(this.task, side, this.rules) - this.now)]
  }

  /** Applies a command, or gives its refusal. */
  attempt(_tag, fields = {}) {
    const result = decide(this.task, { _tag, ...audit, ...fields }, this.facts)
    if (Result.isFailure(result)) return result.failure
    this.task = result.success.task
    this.events.push(...result.success.events)
    return undefined
  }
  do(tag, fields = {}) {
    const refusal = this.attempt(tag, fields)
    if (refusal) throw new Error(`${tag} was refused: ${refusal.message}`)
    return this
  }
  /** Whether what follows leaves the task and its history as they are. */
  ignores(act) {
    const { task, events } = { task: this.task, events: this.events.length }
    act(this)
    return this.task === task && this.events.length === events
  }

  /** Lets time pass, and fires the timers on the way. */
  wait(ms) {
    const until = this.now + ms
    while (this.task.wakeAt !== 0 && this.task.wakeAt <= until) {
      this.now = Math.max(this.now, this.task.wakeAt)
      this.do("Tick")
    }
    this.now = until
    return this
  }
  /** Waits until a call is due, and starts it. Throws unless it is the one named. */
  call(call) {
    const side = sideOf(call)
    if (call === "dispatch" && this.status === "READY") {
      this.wait(Math.max(0, this.task.system.dueAt - this.now)).do("Admit", { blockedBy: [] })
    }
    this.wait(Math.max(0, (dueAt(this.task, side, this.rules) ?? 0) - this.now)).do("Lease", { side })
    if (this.task[side].calling !== call) throw new Error(`Expected ${call}, not ${this.task[side].calling}`)
    return this
  }
  #during(call) {
    const side = sideOf(call)
    if (this.task[side].calling !== call) this.call(call)
    return { attempt: this.task[side].attempt }
  }
  /** Answers a call, which is started first unless it is in flight. */
  answer(call, fields = {}) {
    return this.do(answerTags[call], { ...this.#during(call), ...fields })
  }
  fail(call, kind = "unknown") {
    const tag = sideOf(call) === "owner" ? "OwnerCallFailed" : "SystemCallFailed"
    return this.do(tag, { ...this.#during(call), failure: { kind, message: `${call} failed` } })
  }

  report(type, fields = {}) {
    return { type, externalEventId: `e${++this.reports}`, orderName: "", ...fields }
  }
  feedback(type, fields = {}) {
    return this.do("Feedback", this.report(type, fields))
  }
  action(type, fields = {}) {
    return this.do("Action", this.report(type, { pointCode: "", payload: "", raw: "", ...fields }))
  }
  force(outcome, actualPointCode = "") {
    return this.do("Force", { outcome, actualPointCode })
  }
  retry(fields = {}) {
    return this.do("Retry", retryWith(fields))
  }
  confirm() {
    return this.do("Confirm", byOwner(eventIdOf(this.task)))
  }
}

export const retryWith = (fields = {}) => ({ orderIsDead: false, startPointCode: "", orderName: "", ...fields })
export const byOwner = (eventId) => ({
  confirmation: confirmedByReport({ result: "CALLBACK_STATUS_SUCCESS", eventId }),
})
export const byHand = (eventId) => ({
  confirmation: confirmedByHand({ step: "RESOLVE_STEP_CONFIRM", eventId, ...audit }),
})

export const ready = (options = {}) => new Story(options)
export const issuing = (options = {}) => ready(options).call("dispatch")
export const issued = (options = {}) => ready(options).answer("dispatch", { outcome: "accepted" })
export const rejected = (options = {}) => ready(options).answer("dispatch", { outcome: "rejected" })
export const executing = (options = {}) => issued(options).feedback("EXECUTING")
export const failed = (options = {}) => executing(options).feedback("FAILED")
export const cancelling = (options = {}) => executing(options).do("Cancel")
export const delivered = (options = {}) => executing(options).feedback("FINISHED")
export const stopped = (options = {}) => executing(options).feedback("CANCELLED")
