import * as fc from "fast-check"
import { dueAt } from "./owed.ts"
import { audit, byHand, byOwner, delivered, executing, minute, ready, second, start, stopped } from "./story.fixture.ts"

const { boolean, constant, constantFrom: oneOf } = fc
const point = oneOf("A1", "B1", "FULL")
const maybePoint = oneOf("", "", "A1", "B1")
const eventId = oneOf("7:FINISH", "7:CANCEL")
const report = { externalEventId: fc.nat(20).map(String), orderName: oneOf("", "", "", "7", "7-2") }
const details = { actualPointCode: maybePoint, picked: oneOf(false, false, true) }
const progress = ["ACCEPTED", "EXECUTING", "FAILED"]
const orderStates = [...progress, ...progress, "FINISHED", "CANCELLED"]
const answer = oneOf({ decision: "ALLOW" }, { decision: "REDIRECT", pointCode: "B1" })
const failure = fc.record({ kind: oneOf("unsent", "unknown", "refused"), message: constant("no answer") })
const other = { spec: { id: 6 } }
const neighbours = [executing(other), delivered(other), delivered(other).confirm(), stopped(other).confirm()]

const commandsOf = (fieldsByTag) =>
  Object.entries(fieldsByTag).map(([_tag, fields]) =>
    fc
      .record({ _tag: constant(_tag), ...fields }, { noNullPrototype: true })
      .map((command) => ({ ...audit, ...command })),
  )

/** What may come at any time. */
export const requests = {
  Issue: {},
  Cancel: {},
  ChangeDestination: { pointCode: point },
  Confirm: { confirmation: fc.tuple(oneOf(byOwner, byHand), eventId).map(([by, id]) => by(id).confirmation) },
  ReportCallbackFailure: { eventId, message: constant("no such stock") },
  Feedback: { ...report, ...details, type: oneOf(...orderStates, "CANCEL_REFUSED") },
  Action: { ...report, type: oneOf("PICKED", "APPLY_ENTER", "APPLY_LEAVE"), pointCode: maybePoint },
  Unreadable: {},
  Force: { outcome: oneOf("FINISH", "CANCEL"), actualPointCode: maybePoint },
  Retry: { orderIsDead: boolean(), startPointCode: maybePoint, orderName: constant("") },
  RetryCallback: {},
  StopCallback: {},
  ResumeCallback: {},
  AnswerAction: { answer },
  ReleaseCarrier: {},
  SetPriority: { priority: fc.nat(2) },
  Acknowledge: {},
  Restore: {},
  Tick: {},
  Admit: { blockedBy: oneOf([], ["point:A1"]) },
  Lease: { side: oneOf("system", "owner") },
  Followed: { by: constant(ready({ spec: { id: 8, predecessorId: 7 }, ahead: 7 }).task) },
  Neighbour: { other: oneOf(...neighbours.map(({ task }) => task)) },
}

/** What may come of each call, besides a failure. */
export const answers = {
  dispatch: { Dispatched: { outcome: oneOf("accepted", "accepted", "busy", "rejected") } },
  ask: { Asked: { ...details, state: oneOf(...orderStates, "UNKNOWN_ORDER", "UNKNOWN_ORDER") } },
  cancel: { CancelAnswered: { outcome: oneOf("accepted", "refused", "unknown-order") } },
  redirect: { RedirectAnswered: { outcome: oneOf("accepted", "refused") } },
  release: { Released: {} },
  callback: { Published: {} },
  picked: { Relayed: { answer } },
  gate: { Relayed: { answer: fc.oneof(answer, constant({ decision: "WAIT" })) } },
}
export const failures = { system: { SystemCallFailed: { failure } }, owner: { OwnerCallFailed: { failure } } }

const byKey = (table) =>
  fc.record(Object.fromEntries(Object.entries(table).map(([key, one]) => [key, commandsOf(one)[0]])))

// Left to chance alone, most tasks would be forced or cancelled before anything else could happen to them.
const rare = ["Force", "Restore", "Cancel"]
const weighted = commandsOf(requests).map((arbitrary, index) => {
  const tag = Object.keys(requests)[index]
  return { arbitrary, weight: rare.includes(tag) ? 1 : ["Feedback", "Action", "Retry"].includes(tag) ? 6 : 2 }
})

/** A turn is a request, or the engine's next move on one side: it ends the call in flight or starts the next. */
const turn = fc.oneof(
  fc.record({ request: fc.oneof(...weighted), afterMs: oneOf(0, 0, 0, second, 7 * second, 11 * minute) }),
  fc.record({
    side: oneOf("system", "system", "owner"),
    fails: oneOf(false, false, true),
    answers: byKey(answers),
    failures: byKey(failures),
  }),
)

export const options = fc.record({
  system: fc.record({
    canAsk: oneOf(true, true, false),
    canRedirect: boolean(),
    remembersOrders: boolean(),
    cancelIsFinal: boolean(),
    needsRelease: boolean(),
  }),
  owner: fc.record({ canRelay: boolean() }),
  held: oneOf(false, false, false, true),
  spec: oneOf({}, {}, {}, { notBefore: start + minute }, { predecessorId: 6, startAfter: "PHYSICAL_FINISH" }),
})

export const turns = fc.array(turn, { minLength: 10, maxLength: 60, size: "max" })

/** Moves the story's clock on, and gives the turn's command. */
export const commandOf = (story, { request, afterMs, side, fails, answers, failures }) => {
  const { task, rules } = story
  if (request) {
    story.now += afterMs
    return request
  }
  const { calling, attempt } = task[side]
  if (calling) return { ...(fails ? failures[side] : answers[calling]), attempt }
  if (task.status === "READY" && !task.admitted) return { _tag: "Admit", blockedBy: [] }
  story.now = Math.max(story.now, dueAt(task, side, rules) ?? 0)
  return { _tag: "Lease", side }
}
