// Checked by `tsc` and never run. Each expected error is a way in which a failure could otherwise settle a task.
import type { CallbackStatus } from "@nl-task/contracts"
import { Effect } from "effect"
import type { CallFailure } from "../call-failure.ts"
import type { Delivery } from "../callback/callback-transport.ts"
import type { Command } from "./command.ts"
import { type Confirmation, confirmedByHand, confirmedByReply, confirmedByReport } from "./confirmation.ts"

declare const eventId: string
declare const failure: CallFailure
declare const delivery: Delivery
declare const result: CallbackStatus
declare const deliver: Effect.Effect<Delivery, CallFailure>
declare const settle: (command: Command<"Confirm">) => void
declare const accept: (confirmation: Confirmation) => void

if (delivery._tag === "Handled") settle({ _tag: "Confirm", confirmation: confirmedByReply(delivery) })
if (result === "CALLBACK_STATUS_SUCCESS") accept(confirmedByReport({ result, eventId }))

// @ts-expect-error An event id is not enough.
settle({ _tag: "Confirm", eventId })
// @ts-expect-error A confirmation cannot be written by hand.
accept({ eventId, byHand: undefined })
// @ts-expect-error A failure is no confirmation.
accept(failure)
// @ts-expect-error Nor can one be made from it.
confirmedByReply(failure)
// @ts-expect-error Nor from anything else in a channel's errors.
export const recovered = Effect.catch(deliver, (error) => Effect.succeed(confirmedByReply(error)))
// @ts-expect-error A delivery may only have been stored by the broker.
confirmedByReply(delivery)
// @ts-expect-error A report may say FAILED.
confirmedByReport({ result, eventId })
// @ts-expect-error Stopping the deliveries books nothing.
confirmedByHand({ step: "RESOLVE_STEP_STOP", eventId, actor: "", reason: "" })
