import type { TaskCallback } from "@nl-task/contracts"
import type { Effect } from "effect"

/** What a handler is told, the same on every channel. task_common_service.proto describes each field. */
export interface Callback extends Readonly<Omit<TaskCallback, "eventType" | "payload" | "requestPayload">> {
  readonly eventType: "FINISH" | "CANCEL" | "PICKED" | "APPLY_ENTER" | "APPLY_LEAVE"
  readonly payload: Readonly<Record<string, unknown>>
  readonly requestPayload: Readonly<Record<string, unknown>>
  /** The W3C trace context that came with the callback, for a tracer other than Effect's. */
  readonly traceparent: string | undefined
}

export type Answer = "allow" | "wait" | { readonly redirect: string }

/** An async function or an Effect. If it throws or fails, its transaction is rolled back and it is called again. */
export type Step<A, Tx, R> = (callback: Callback, tx: Tx) => Promise<A> | Effect.Effect<A, unknown, R> | A

/** A step whose result is not read. It cannot be just any value, so that a query without `execute()` does not compile. */
type Booking<Tx, R> = (callback: Callback, tx: Tx) => PromiseLike<unknown> | Effect.Effect<unknown, unknown, R> | void

/** What an owner does for the tasks that name one `handler_code`. */
export interface Handler<Tx, R = never> {
  readonly code: string
  /** Books the finish, at `actualPointCode`. */
  readonly finished: Booking<Tx, R>
  /** Rolls the move back. The load is at `actualPointCode`; if that is empty and it was `picked`, it is lost. */
  readonly cancelled: Booking<Tx, R>
  /** The load has left its start point. May be repeated, or late. Unless set, nothing is done. */
  readonly picked?: Booking<Tx, R>
  /** May the vehicle enter `pointCode`? May be repeated. Unless set, it may. */
  readonly enter?: Step<Answer, Tx, R>
  /** May the vehicle leave `pointCode`? May be repeated. Unless set, it may. */
  readonly leave?: Step<"allow" | "wait", Tx, R>
}
