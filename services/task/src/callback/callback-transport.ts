import type { TaskCallback } from "@nl-task/contracts"
import { Context, type Effect } from "effect"
import type { CallFailure } from "../call-failure.ts"
import type { Answer } from "../lifecycle/task.ts"

/** "Handled": the owner has committed the change. "Stored": the broker has the message, which confirms nothing. */
export type Delivery = { readonly _tag: "Handled"; readonly eventId: string } | { readonly _tag: "Stored" }

/**
 * The way to one owner. The engine sets the time limit and repeats what fails. A failure is "refused" if the owner
 * itself answered with an error.
 */
export interface Channel {
  /** Takes a FINISH or a CANCEL. */
  deliver(callback: TaskCallback): Effect.Effect<Delivery, CallFailure>
  /** Takes picked, enter or leave, and answers ALLOW for picked. Undefined if the owner has no address for them. */
  readonly relay: ((action: TaskCallback) => Effect.Effect<Answer, CallFailure>) | undefined
}

/** The port to owners: a channel for each one in the configuration. */
export class CallbackTransport extends Context.Service<CallbackTransport, ReadonlyMap<string, Channel>>()(
  "nl-task/CallbackTransport",
) {}
