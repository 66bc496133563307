import * as story from "./story.fixture.ts"
import { eventIdOf } from "./task.ts"

const { byHand, byOwner, delivered, ready, retryWith, stopped } = story

/** The columns: a task in each state. FAILED has two, since it matters whether the task is out. */
export const states = {
  CRE: { status: "CREATED", begin: (options) => ready({ ...options, held: true }) },
  RDY: { status: "READY", begin: ready },
  ISG: { status: "ISSUING", begin: story.issuing },
  ISD: { status: "ISSUED", begin: story.issued },
  EXE: { status: "EXECUTING", begin: story.executing },
  FLD: { status: "FAILED", note: "out", begin: story.failed },
  REJ: { status: "FAILED", note: "not out", begin: story.rejected },
  CPE: { status: "CANCEL_PENDING_EXTERNAL", begin: story.cancelling },
  FCP: { status: "FINISHED_CALLBACK_PENDING", begin: delivered },
  CCP: { status: "CANCEL_CALLBACK_PENDING", begin: stopped },
  FIN: { status: "FINISHED", begin: (options) => delivered(options).confirm() },
  CAN: { status: "CANCELLED", begin: (options) => stopped(options).confirm() },
}

export const refusals = { ill: "ILLEGAL_TRANSITION", late: "TOO_LATE", evt: "WRONG_EVENT" }

// A cell is the next state, a refusal, "~" (the state stays, but something is noted) or "=" (nothing changes).
// The result of a call that a state never makes is a stale one, which changes nothing.
const table = `
on                                 | CRE  RDY  ISG  ISD  EXE  FLD  REJ  CPE  FCP  CCP  FIN  CAN
issue                              | RDY  =    =    =    =    =    =    ill  =    ill  =    ill
its time comes                     | RDY  =    =    =    =    =    =    =    =    =    =    =
predecessor finished               | RDY  =    =    =    =    =    =    =    =    =    =    =
predecessor cancelled              | CCP  =    =    =    =    =    =    =    =    =    =    =
a successor is created             | ~    ~    ~    ~    ~    ~    ~    ~    ~    ~    =    ~
blocked by a cap                   | =    ~    =    =    =    =    =    =    =    =    =    =
admitted and sent                  | =    ISG  =    =    =    =    =    ~    =    =    =    =
dispatch accepted                  | =    =    ISD  =    =    =    =    =    =    =    =    =
system busy                        | =    =    RDY  =    =    =    =    =    =    =    =    =
connection refused                 | =    =    RDY  =    =    =    =    =    =    =    =    =
dispatch rejected                  | =    =    FLD  =    =    =    =    =    =    =    =    =
dispatch timed out                 | =    =    ~    =    =    =    =    =    =    =    =    =
feedback ACCEPTED                  | ill  ill  ISD  ~    ~    ~    ~    ~    ~    ~    ~    ~
feedback EXECUTING                 | ill  ill  EXE  EXE  ~    EXE  EXE  ~    ~    ~    ~    ~
feedback FAILED                    | ill  ill  FLD  FLD  FLD  ~    ~    ~    ~    ~    ~    ~
feedback FINISHED                  | ill  ill  FCP  FCP  FCP  FCP  FCP  FCP  ~    ~    ~    ~
feedback CANCELLED                 | ill  ill  CCP  CCP  CCP  CCP  CCP  CCP  ~    ~    ~    ~
feedback CANCEL_REFUSED            | ill  ill  ~    ~    ~    ~    ~    EXE  ~    ~    ~    ~
unreadable feedback                | ~    ~    ~    ~    ~    ~    ~    ~    ~    ~    ~    ~
asked: ACCEPTED                    | =    =    ISD  ~    ~    ISD  =    ~    =    =    =    =
asked: EXECUTING                   | =    =    EXE  EXE  ~    EXE  =    ~    =    =    =    =
asked: FAILED                      | =    =    FLD  FLD  FLD  ~    =    ~    =    =    =    =
asked: FINISHED                    | =    =    FCP  FCP  FCP  FCP  =    FCP  =    =    =    =
asked: CANCELLED                   | =    =    CCP  CCP  CCP  CCP  =    CCP  =    =    =    =
asked: unknown                     | =    =    FLD  FLD  FLD  ~    =    ~    =    =    =    =
question failed                    | =    =    ~    ~    ~    ~    =    ~    =    =    =    =
cancel                             | CCP  CCP  CPE  CPE  CPE  CPE  CCP  =    late =    late =
cancel accepted                    | =    =    =    =    =    =    =    ~    =    =    =    =
cancel refused                     | =    =    =    =    =    =    =    EXE  =    =    =    =
cancel finds no order              | =    =    =    =    =    =    =    ~    =    =    =    =
cancel failed                      | =    =    =    =    =    =    =    ~    =    =    =    =
change destination                 | ~    ~    ~    ~    ~    ~    ~    ill  late late late late
redirect accepted                  | =    =    =    ~    ~    ~    =    =    =    =    =    =
picked                             | ill  ill  EXE  EXE  ~    EXE  EXE  ~    ~    ~    ~    ~
request to enter                   | ill  ill  EXE  EXE  ~    EXE  EXE  ~    late late late late
request to leave                   | ill  ill  EXE  EXE  ~    EXE  EXE  ~    ~    ~    ~    ~
owner allows entry                 | =    =    =    =    ~    =    =    ~    =    =    =    =
operator allows entry              | ill  ill  ill  ill  ~    ill  ill  ~    ill  ill  ill  ill
vehicle released                   | =    =    =    =    ~    =    =    =    ~    ~    ~    ~
retry                              | ill  ill  ill  ill  ill  ~    RDY  ill  ill  ill  ill  ill
retry, order attested dead         | =    =    =    =    =    RDY  =    =    =    =    =    =
force finish                       | FCP  FCP  FCP  FCP  FCP  FCP  FCP  FCP  =    late =    late
force cancel                       | CCP  CCP  CCP  CCP  CCP  CCP  CCP  CCP  late =    late =
release carrier                    | ill  ill  ill  ill  ill  ill  ill  ill  ill  ill  =    =
set priority                       | ~    ~    late late late late ~    late late late late late
acknowledge                        | =    =    =    =    =    ~    ~    =    =    =    =    =
restore                            | FLD  FLD  FLD  FLD  FLD  ~    ~    ~    =    =    =    =
finish confirmed                   | evt  evt  evt  evt  evt  evt  evt  evt  FIN  evt  =    evt
cancel confirmed                   | evt  evt  evt  evt  evt  evt  evt  evt  evt  CAN  evt  =
booked by hand                     | evt  evt  evt  evt  evt  evt  evt  evt  FIN  CAN  late late
booked by hand without a stop      | evt  evt  evt  evt  evt  evt  evt  evt  ill  ill  late late
callback published                 | =    =    =    =    =    =    =    =    ~    ~    =    =
callback failed                    | =    =    =    =    =    =    =    =    ~    ~    =    =
owner reports a failure            | evt  evt  evt  evt  evt  evt  evt  evt  ~    ~    =    =
retry callback                     | ill  ill  ill  ill  ill  ill  ill  ill  ~    ~    =    =
stop callback                      | ill  ill  ill  ill  ill  ill  ill  ill  ~    ~    late late
resume callback                    | ill  ill  ill  ill  ill  ill  ill  ill  ~    ~    late late
`

const report = (type) => ({ type, externalEventId: "new", orderName: "", pointCode: "", payload: "", raw: "" })
const failure = (kind) => ({ failure: { kind, message: "no answer" } })
const allow = { answer: { decision: "ALLOW" } }
const enter = ["Action", report("APPLY_ENTER")]
const waitingFor = (spec) => ({ CRE: () => ready({ spec }) })
const predecessor = (outcome) => ({
  tag: "Neighbour",
  fields: { other: outcome({ spec: { id: 6 } }).confirm().task },
  begin: waitingFor({ predecessorId: 6 }),
})
const byState = (label, types, command) => Object.fromEntries(types.map((type) => [label + type, command(type)]))
const orderStates = ["ACCEPTED", "EXECUTING", "FAILED", "FINISHED", "CANCELLED"]

/**
 * The command of each row. `first` comes before it, and `during` names the call that it answers. Both are left out
 * in a state that refuses them or would not last through them. `begin` replaces the task of a column.
 */
const commands = {
  issue: { tag: "Issue" },
  "its time comes": { tag: "Tick", begin: waitingFor({ notBefore: story.start + 1 }), afterMs: 1 },
  "predecessor finished": predecessor(delivered),
  "predecessor cancelled": predecessor(stopped),
  "a successor is created": { tag: "Followed", fields: { by: ready({ spec: { id: 8, predecessorId: 7 } }).task } },
  "blocked by a cap": { tag: "Admit", fields: { blockedBy: ["point:A1"] } },
  "admitted and sent": { tag: "Lease", fields: { side: "system" }, first: [["Admit", { blockedBy: [] }]] },
  "dispatch accepted": { tag: "Dispatched", during: "dispatch", fields: { outcome: "accepted" } },
  "system busy": { tag: "Dispatched", during: "dispatch", fields: { outcome: "busy" } },
  "connection refused": { tag: "SystemCallFailed", during: "dispatch", fields: failure("unsent") },
  "dispatch rejected": { tag: "Dispatched", during: "dispatch", fields: { outcome: "rejected" } },
  "dispatch timed out": { tag: "SystemCallFailed", during: "dispatch", fields: failure("unknown") },
  ...byState("feedback ", [...orderStates, "CANCEL_REFUSED"], (type) => ({ tag: "Feedback", fields: report(type) })),
  "unreadable feedback": { tag: "Unreadable", fields: { message: "not JSON", raw: "{" } },
  ...byState("asked: ", orderStates, (state) => ({ tag: "Asked", during: "ask", fields: { state } })),
  "asked: unknown": { tag: "Asked", during: "ask", fields: { state: "UNKNOWN_ORDER" } },
  "question failed": { tag: "SystemCallFailed", during: "ask", fields: failure("unknown") },
  cancel: { tag: "Cancel" },
  "cancel accepted": { tag: "CancelAnswered", during: "cancel", fields: { outcome: "accepted" } },
  "cancel refused": { tag: "CancelAnswered", during: "cancel", fields: { outcome: "refused" } },
  "cancel finds no order": { tag: "CancelAnswered", during: "cancel", fields: { outcome: "unknown-order" } },
  "cancel failed": { tag: "SystemCallFailed", during: "cancel", fields: failure("unknown") },
  "change destination": { tag: "ChangeDestination", fields: { pointCode: "B1" } },
  "redirect accepted": {
    tag: "RedirectAnswered",
    first: [["ChangeDestination", { pointCode: "B1" }]],
    during: "redirect",
    fields: { outcome: "accepted" },
  },
  picked: { tag: "Action", fields: report("PICKED") },
  "request to enter": { tag: "Action", fields: report("APPLY_ENTER") },
  "request to leave": { tag: "Action", fields: report("APPLY_LEAVE") },
  "owner allows entry": { tag: "Relayed", first: [enter], during: "gate", fields: allow },
  "operator allows entry": { tag: "AnswerAction", first: [enter], fields: allow },
  "vehicle released": {
    tag: "Released",
    options: { system: { needsRelease: true } },
    first: [
      ["Action", report("APPLY_LEAVE")],
      ["AnswerAction", allow],
    ],
    during: "release",
  },
  retry: { tag: "Retry", fields: retryWith() },
  "retry, order attested dead": {
    tag: "Asked",
    first: [["Retry", retryWith({ orderIsDead: true })]],
    during: "ask",
    fields: { state: "FAILED" },
  },
  "force finish": { tag: "Force", fields: { outcome: "FINISH", actualPointCode: "" } },
  "force cancel": { tag: "Force", fields: { outcome: "CANCEL", actualPointCode: "" } },
  "release carrier": { tag: "ReleaseCarrier" },
  "set priority": { tag: "SetPriority", fields: { priority: 9 } },
  acknowledge: { tag: "Acknowledge" },
  restore: { tag: "Restore" },
  "finish confirmed": { tag: "Confirm", fields: byOwner("7:FINISH") },
  "cancel confirmed": { tag: "Confirm", fields: byOwner("7:CANCEL") },
  "booked by hand": { tag: "Confirm", first: [["StopCallback"]], fields: (task) => byHand(eventIdOf(task)) },
  "booked by hand without a stop": { tag: "Confirm", fields: (task) => byHand(eventIdOf(task)) },
  "callback published": { tag: "Published", during: "callback" },
  "callback failed": { tag: "OwnerCallFailed", during: "callback", fields: failure("refused") },
  "owner reports a failure": {
    tag: "ReportCallbackFailure",
    fields: (task) => ({ eventId: eventIdOf(task), message: "no such stock" }),
  },
  "retry callback": { tag: "RetryCallback" },
  "stop callback": { tag: "StopCallback" },
  "resume callback": { tag: "ResumeCallback", first: [["StopCallback"]] },
}

const [header, ...lines] = table
  .trim()
  .split("\n")
  .map((line) => line.split("|").map((part) => part.trim()))

export const columns = header[1].split(/ +/)
export const rows = lines.map(([on, cells]) => ({ on, ...commands[on], cells: cells.split(/ +/) }))
