import type { Task } from "@nl-task/contracts"
import { Context, type Effect } from "effect"
import type { CallFailure } from "../call-failure.ts"
import type { AskReply, CancelReply, Command, DispatchReply, RedirectReply } from "../lifecycle/command.ts"
import type { Abilities } from "../lifecycle/rules.ts"
import type { Answer } from "../lifecycle/task.ts"

export interface OrderCall {
  /** Without `requestPayload`, which is the owner's alone. */
  readonly task: Task
  /** At most 32 characters. The same on every repeat of one dispatch, cancel, redirect or release. */
  readonly callId: string
}

/** What a vendor's webhook says. `orderName` is always set, and names the task. */
export type WebhookReport = Command<"Feedback" | "Action">

export interface Webhook {
  /** The reports in a body: none for one that is to be ignored. `orderName` is set if a failure can tell it. */
  read(body: string): Effect.Effect<ReadonlyArray<WebhookReport>, { message: string; orderName?: string | undefined }>
  /**
   * The vendor's own acknowledgement, as JSON. `answer` is set if the body held a request to enter or leave,
   * and `error` if the body could not be used and was kept for a person.
   */
  acknowledge(body: string, result: { answer?: Answer | undefined; error?: string | undefined }): Effect.Effect<unknown>
}

/**
 * One external system. A driver makes each call once, and never repeats a dispatch. The engine sets the time limit,
 * and makes only the calls that `abilities` allow. A failure is "unsent" only if the request certainly never left.
 */
export interface Driver {
  readonly abilities: Abilities
  dispatch(call: OrderCall): Effect.Effect<DispatchReply, CallFailure>
  /** CANCELLED only if the vehicle has stopped and the load was certainly not delivered. */
  ask(call: OrderCall): Effect.Effect<AskReply, CallFailure>
  cancel(call: OrderCall): Effect.Effect<CancelReply, CallFailure>
  /** To `task.requestedEndPointCode`. */
  redirect(call: OrderCall): Effect.Effect<RedirectReply, CallFailure>
  /** Lets the vehicle of `task.action` go on; after a REDIRECT, to `task.endPointCode`. */
  release(call: OrderCall): Effect.Effect<void, CallFailure>
  readonly webhook?: Webhook | undefined
}

/** The port to external systems: a driver for each one in the configuration. */
export class Dispatcher extends Context.Service<Dispatcher, ReadonlyMap<string, Driver>>()("nl-task/Dispatcher") {}
