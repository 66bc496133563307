export const statuses = [
  "CREATED",
  "READY",
  "ISSUING",
  "ISSUED",
  "EXECUTING",
  "FINISHED_CALLBACK_PENDING",
  "FINISHED",
  "CANCEL_PENDING_EXTERNAL",
  "CANCEL_CALLBACK_PENDING",
  "CANCELLED",
  "FAILED",
] as const
export type Status = (typeof statuses)[number]
export type OpenStatus = Exclude<Status, "FINISHED" | "CANCELLED">
export type Progress = "ISSUING" | "ISSUED" | "EXECUTING" | "FAILED"
export type Outcome = "FINISH" | "CANCEL"

/** A JSON object as text, or "" for none. The rules never look inside one. */
export type Payload = string

/** What the owner asked for. Only the points and the priority can change. */
export interface Spec {
  readonly id: number
  readonly taskNo: string
  readonly requestId: string
  /** A digest of the create request, which tells a repeat from other content. */
  readonly fingerprint: string
  readonly ownerService: string
  readonly bizType: string
  readonly bizId: string
  readonly handlerCode: string
  readonly externalSystem: string
  readonly externalTaskType: string
  readonly startPointCode: string
  readonly endPointCode: string
  readonly vehicleCode: string
  readonly priority: number
  readonly requestPayload: Payload
  readonly dispatchPayload: Payload
  /** Times are in epoch milliseconds. A time or an id of 0 means none. */
  readonly notBefore: number
  readonly predecessorId: number
  readonly startAfter: "FINISHED" | "PHYSICAL_FINISH"
  readonly createdAt: number
  /** The trace of the create request, under which the task's outside calls are made. */
  readonly traceparent: string
}

export type SystemCall = "dispatch" | "ask" | "cancel" | "redirect" | "release"
export type OwnerCall = "callback" | "picked" | "gate"
export type Side = "system" | "owner"

/** The outbox of a task towards one side. The sides are apart, so that a dead one never holds up the other. */
export interface Work<Call = SystemCall | OwnerCall> {
  readonly calling: Call | null
  readonly leaseUntil: number
  /** Numbers the calls. The result of any call but the one in flight is dropped. */
  readonly attempt: number
  /** When the next call is wanted. 0 while one is in flight, unless something new came up meanwhile. */
  readonly dueAt: number
  /** Calls in a row that settled nothing. Sets the back-off. */
  readonly tries: number
  /** Calls in a row that failed. */
  readonly failures: number
}

export type AttentionReason =
  | "OVERDUE"
  | "DISPATCH_REJECTED"
  | "ORDER_UNKNOWN"
  | "ORDER_FAILED"
  | "SYSTEM_FAILING"
  | "CANCEL_UNCONFIRMED"
  | "CALLBACK_FAILING"
  | "CONTRADICTION"
  | "LOAD_LOST"
  | "ACTION_UNANSWERED"
  | "UNREADABLE_FEEDBACK"
  | "RESTORED"

export interface Attention {
  readonly reason: AttentionReason
  readonly message: string
}

export type Answer =
  | { readonly decision: "ALLOW" | "WAIT" }
  | { readonly decision: "REDIRECT"; readonly pointCode: string }

/** A vehicle's request to enter or leave a point. */
export interface Gate {
  readonly no: number
  readonly type: "APPLY_ENTER" | "APPLY_LEAVE"
  readonly externalEventId: string
  readonly pointCode: string
  readonly payload: Payload
  readonly since: number
  readonly answer: Answer
  /** The owner is to be asked. */
  readonly asking: boolean
  /** The external system has been told the answer, where it does not ask again by itself. */
  readonly released: boolean
}

/** Stored as it is: renaming a field or changing its `initial` value needs a migration. */
export interface State {
  readonly status: Status
  readonly since: number
  readonly updatedAt: number
  /** When time alone changes something. */
  readonly wakeAt: number
  readonly eventCount: number

  readonly held: boolean
  /** "moved": delivered but not yet booked. "none": there is nothing left to wait for. */
  readonly predecessor: "none" | "open" | "moved"
  readonly successors: ReadonlyArray<number>
  /** The tasks that hold one carrier form a list, in the order of creation. */
  readonly ahead: number
  readonly behind: number
  readonly holdsCarrier: boolean
  /** Every cap that has kept this READY task back, or the pause that does. */
  readonly blockedBy: ReadonlyArray<string>
  /** READY, with its claims taken, and waiting only for a slot. */
  readonly admitted: boolean

  readonly orderNo: number
  /** How often the order was sent and may have been taken. */
  readonly sends: number
  /** The external system may hold the order. */
  readonly out: boolean
  /** The external system itself has reported the order finished or cancelled. */
  readonly ended: boolean
  readonly resend: boolean
  /** The order's state is to be asked before any other call. */
  readonly askFirst: boolean
  /** Where a refused cancel goes back to. */
  readonly progress: Progress
  readonly failure: Attention | null
  /** Keys of the feedback and actions that were applied, newest last. */
  readonly seen: ReadonlyArray<string>
  /** Numbers cancels, redirects and gates, so that a repeated call can be told from a new one. */
  readonly requests: number
  readonly cancel: {
    readonly no: number
    readonly phase: "wanted" | "accepted" | "refused"
    /** Why it is not confirmed, or was refused. */
    readonly trouble: string
  } | null
  readonly redirect: {
    readonly no: number
    readonly pointCode: string
    /** A call had no clear outcome, so the vehicle may be heading for either point. */
    readonly inDoubt: boolean
    readonly refused: boolean
  } | null
  readonly retry: { readonly orderIsDead: boolean; readonly startPointCode: string } | null
  readonly retried: boolean

  readonly picked: boolean
  /** Whether the owner has been told of the pick. */
  readonly pick: { readonly payload: Payload; readonly told: boolean } | null
  readonly gate: Gate | null

  readonly actualPointCode: string
  readonly lost: boolean
  readonly forced: boolean
  readonly reason: string
  readonly resultPayload: Payload

  readonly callbackFailures: number
  /** How often the broker has stored the callback. */
  readonly published: number
  /** Once an operator has stopped deliveries: the time by which those in flight have ended. */
  readonly quietAt: number
  readonly bookedByHand: boolean

  readonly system: Work<SystemCall>
  readonly owner: Work<OwnerCall>
  readonly lastError: string
  /** Something that happened, which stands until a person acknowledges it. */
  readonly alert: Attention | null
  /** The alert, or else what is wrong now. */
  readonly attention: Attention | null
  readonly acknowledged: AttentionReason | null
}

export interface Task extends State {
  readonly spec: Spec
}

export const idle: Work<never> = { calling: null, leaseUntil: 0, attempt: 0, dueAt: 0, tries: 0, failures: 0 }

export const initial: State = {
  status: "CREATED",
  since: 0,
  updatedAt: 0,
  wakeAt: 0,
  eventCount: 0,
  held: false,
  predecessor: "none",
  successors: [],
  ahead: 0,
  behind: 0,
  holdsCarrier: true,
  blockedBy: [],
  admitted: false,
  orderNo: 1,
  sends: 0,
  out: false,
  ended: false,
  resend: false,
  askFirst: false,
  progress: "ISSUING",
  failure: null,
  seen: [],
  requests: 0,
  cancel: null,
  redirect: null,
  retry: null,
  retried: false,
  picked: false,
  pick: null,
  gate: null,
  actualPointCode: "",
  lost: false,
  forced: false,
  reason: "",
  resultPayload: "",
  callbackFailures: 0,
  published: 0,
  quietAt: 0,
  bookedByHand: false,
  system: idle,
  owner: idle,
  lastError: "",
  alert: null,
  attention: null,
  acknowledged: null,
}

/** One entry of a task's history. */
export interface HistoryEvent {
  readonly type: string
  readonly status: Status
  readonly message?: string | undefined
  readonly actor?: string | undefined
  readonly raw?: string | undefined
}

export const isFinal = (status: Status): status is "FINISHED" | "CANCELLED" =>
  status === "FINISHED" || status === "CANCELLED"

export const openStatuses = statuses.filter((status): status is OpenStatus => !isFinal(status))

export const isCallbackPending = (status: Status): boolean =>
  status === "FINISHED_CALLBACK_PENDING" || status === "CANCEL_CALLBACK_PENDING"

/** The outcome that the owner is or was told. Once there is one, it never changes. */
export const outcomeOf = ({ status }: State): Outcome | undefined => {
  if (status === "FINISHED_CALLBACK_PENDING" || status === "FINISHED") return "FINISH"
  if (status === "CANCEL_CALLBACK_PENDING" || status === "CANCELLED") return "CANCEL"
  return undefined
}

export const eventIdOf = (task: Task): string => {
  const outcome = outcomeOf(task)
  return outcome ? `${task.spec.id}:${outcome}` : ""
}

export const orderNameOf = ({ spec, orderNo }: Task): string => (orderNo === 1 ? `${spec.id}` : `${spec.id}-${orderNo}`)

/** The task id in an order name, if it has that form. */
export const taskIdOfOrder = (orderName: string): number | undefined => {
  const id = /^([1-9]\d{0,15})(-\d{1,6})?$/.exec(orderName)?.[1]
  return id === undefined ? undefined : Number(id)
}
