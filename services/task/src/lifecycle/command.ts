import type { Confirmation } from "./confirmation.ts"
import type { Answer, Outcome, Payload, Side, Task } from "./task.ts"

export type OrderState = "ACCEPTED" | "EXECUTING" | "FINISHED" | "CANCELLED" | "FAILED"

/** What an external system tells of an order besides its state. */
export interface OrderDetails {
  readonly payload?: Payload | undefined
  readonly actualPointCode?: string | undefined
  readonly picked?: boolean | undefined
  readonly message?: string | undefined
  /** The message as it arrived, for the history. */
  readonly raw?: string | undefined
}

/** A call that got no usable answer. */
export interface Failure {
  readonly message: string
  /** "unsent": it certainly never reached the peer. "unknown": it may have. "refused": the peer said no. */
  readonly kind: "unsent" | "unknown" | "refused"
}

interface Reply<O extends string> {
  readonly outcome: O
  readonly message?: string | undefined
}
export type DispatchReply = Reply<"accepted" | "busy" | "rejected">
export type CancelReply = Reply<"accepted" | "refused" | "unknown-order">
export type RedirectReply = Reply<"accepted" | "refused">
export interface AskReply extends OrderDetails {
  readonly state: OrderState | "UNKNOWN_ORDER"
}

export interface Audit {
  readonly actor: string
  readonly reason: string
}

interface Result {
  readonly attempt: number
}

interface Report {
  readonly externalEventId: string
  /** "" for the task's current order. */
  readonly orderName: string
}

interface Commands {
  // From owners
  Issue: { readonly actor: string }
  Cancel: Audit
  ChangeDestination: Audit & { readonly pointCode: string }
  Confirm: { readonly confirmation: Confirmation }
  ReportCallbackFailure: { readonly eventId: string; readonly message: string }

  // From external systems
  Feedback: Report & OrderDetails & { readonly type: OrderState | "CANCEL_REFUSED" }
  Action: Report & {
    readonly type: "PICKED" | "APPLY_ENTER" | "APPLY_LEAVE"
    readonly pointCode: string
    readonly payload: Payload
    readonly raw: string
  }
  Unreadable: { readonly message: string; readonly raw: string }

  // From operators
  Force: Audit & { readonly outcome: Outcome; readonly actualPointCode: string }
  Retry: Audit & { readonly orderIsDead: boolean; readonly startPointCode: string; readonly orderName: string }
  RetryCallback: Audit
  StopCallback: Audit
  ResumeCallback: Audit
  AnswerAction: Audit & { readonly answer: Answer }
  ReleaseCarrier: Audit
  SetPriority: Audit & { readonly priority: number }
  /** `seen` is the only attention that may be cleared. */
  Acknowledge: Audit & { readonly seen?: string | undefined }
  Restore: object

  // From the engine
  /** `rulesChanged` has the timer and attention worked out anew, even if no time has come. */
  Tick: { readonly rulesChanged?: true }
  Admit: { readonly blockedBy: ReadonlyArray<string> }
  Lease: { readonly side: Side }
  /** Another task has this one as its predecessor, or just ahead of it on the carrier. */
  Followed: { readonly by: Task }
  /** The predecessor, or the task ahead on the carrier, as it is now. */
  Neighbour: { readonly other: Task }

  // The results of our own calls
  Dispatched: Result & DispatchReply
  Asked: Result & AskReply
  CancelAnswered: Result & CancelReply
  RedirectAnswered: Result & RedirectReply
  Released: Result
  SystemCallFailed: Result & { readonly failure: Failure }
  Relayed: Result & { readonly answer: Answer }
  Published: Result
  OwnerCallFailed: Result & { readonly failure: Failure }
}

export type CommandTag = keyof Commands
export type Command<Tag extends CommandTag = CommandTag> = { [T in Tag]: { readonly _tag: T } & Commands[T] }[Tag]
