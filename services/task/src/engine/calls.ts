import { cleanText } from "@nl-task/contracts"
import { Effect } from "effect"
import type { CallFailure } from "../call-failure.ts"
import type { Channel } from "../callback/callback-transport.ts"
import type { Driver } from "../dispatch/dispatcher.ts"
import type { Command } from "../lifecycle/command.ts"
import { confirmedByReply } from "../lifecycle/confirmation.ts"
import { orderNameOf, type Task } from "../lifecycle/task.ts"
import { actionMessage, callbackMessage } from "../wire/callback-message.ts"
import { fitAnswer, fitDetails } from "../wire/reports.ts"
import { taskMessage } from "../wire/task-message.ts"

type Made = Effect.Effect<Command, CallFailure>

const withCleanMessage = <Reply extends { readonly message?: string | undefined }>(reply: Reply): Reply =>
  reply.message === undefined ? reply : { ...reply, message: cleanText(reply.message) }

/** Makes the call that a task has leased from its external system, and gives the result as a command. */
export const callSystem = (driver: Driver, task: Task): Made => {
  const { calling, attempt } = task.system
  const call = (suffix = "") => ({ task: taskMessage(task, "system"), callId: orderNameOf(task) + suffix })
  switch (calling) {
    case "dispatch":
      return Effect.map(driver.dispatch(call()), (reply) => ({
        _tag: "Dispatched",
        attempt,
        ...withCleanMessage(reply),
      }))
    case "cancel":
      return Effect.map(driver.cancel(call(`C${task.cancel?.no}`)), (reply) => ({
        _tag: "CancelAnswered",
        attempt,
        ...withCleanMessage(reply),
      }))
    case "redirect":
      return Effect.map(driver.redirect(call(`D${task.redirect?.no}`)), (reply) => ({
        _tag: "RedirectAnswered",
        attempt,
        ...withCleanMessage(reply),
      }))
    case "release":
      return Effect.as(driver.release(call(`R${task.gate?.no}`)), { _tag: "Released", attempt })
    default:
      return Effect.map(driver.ask(call(`A${attempt}`)), (reply) => ({ _tag: "Asked", attempt, ...fitDetails(reply) }))
  }
}

/** The same towards its owner. A confirmation can only come out of the success channel. */
export const callOwner = (channel: Channel, task: Task): Made => {
  const { calling, attempt } = task.owner
  if (calling !== "callback" && channel.relay) {
    return Effect.map(channel.relay(actionMessage(task)), (answer) => ({
      _tag: "Relayed",
      attempt,
      answer: fitAnswer(answer),
    }))
  }
  return Effect.map(channel.deliver(callbackMessage(task)), (delivery) =>
    delivery._tag === "Handled"
      ? { _tag: "Confirm", confirmation: confirmedByReply(delivery) }
      : { _tag: "Published", attempt },
  )
}
