import type { Command, OrderDetails } from "../command.ts"
import { owedToSystem } from "../owed.ts"
import type { Step } from "../step.ts"
import { orderNameOf, outcomeOf } from "../task.ts"
import { cancelRefused, cancelUnconfirmed } from "./cancel.ts"
import { followOrder } from "./follow.ts"
import { advance, carryOn, forcedOrderUnknown, orderUnknown, overtakeQuestion } from "./order.ts"
import { receive } from "./report.ts"
import { settleRetry } from "./retry.ts"

const noteOf = (state: string, { message, raw }: OrderDetails) => ({
  message: message ? `${state}: ${message}` : state,
  raw,
})

/** That does not confirm a cancel: a failed order may resume, and an unknown one may still land. */
const orderIsDead = (step: Step, state: "FAILED" | "UNKNOWN_ORDER") => {
  if (step.task.status !== "CANCEL_PENDING_EXTERNAL") return
  cancelUnconfirmed(
    step,
    `order ${orderNameOf(step.task)} is ${state === "FAILED" ? "failed" : "unknown to the system"}`,
  )
}

export const feedback = (step: Step, command: Command<"Feedback">) => {
  const received = receive(step, command, "FEEDBACK")
  if (received !== "apply") return received
  const before = step.task
  const { type } = command
  if (type === "CANCEL_REFUSED") cancelRefused(step, command.message)
  else followOrder(step, type, command, "reported")
  if (type === "FAILED") orderIsDead(step, type)
  step.record("FEEDBACK", noteOf(type, command), { always: outcomeOf(before) !== outcomeOf(step.task) })

  const { task } = step
  const isNews = task.progress !== before.progress || task.ended !== before.ended
  if (!isNews || task.retry) return
  overtakeQuestion(step)
  // The silence starts anew, unless a cancel is being watched or another call waits.
  const isCalm = task.status === task.progress && !task.askFirst && owedToSystem(task, step.rules) === "ask"
  if (isCalm && !step.task.system.calling)
    step.work("system", { dueAt: step.now + step.rules.system.askAfterMs, tries: 0 })
  else if (task.out && owedToSystem(task, step.rules) !== owedToSystem(before, step.rules)) step.prompt("system")
}

const orderNotKnown = (step: Step) => {
  const { task } = step
  if (outcomeOf(task)) forcedOrderUnknown(step)
  else if (task.status === "ISSUING" && step.rules.system.remembersOrders) step.set({ resend: true })
  else if (task.status !== "FAILED" && task.status !== "CANCEL_PENDING_EXTERNAL") {
    advance(step, "FAILED", orderUnknown(step, "The external system does not know the order"))
  }
}

export const asked = (step: Step, answer: Command<"Asked">) => {
  if (!step.endCall("system", answer.attempt, "answered")) return
  step.set({ askFirst: false })
  const before = step.task
  const { state } = answer
  if (state === "UNKNOWN_ORDER") orderNotKnown(step)
  else followOrder(step, state, answer, "asked")

  const { task } = step
  const isNews = (["status", "progress", "out", "resend", "picked"] as const).some((key) => task[key] !== before[key])
  if (isNews) step.record("ASKED", noteOf(state, answer), { always: outcomeOf(before) !== outcomeOf(task) })
  if (state === "FAILED" || state === "UNKNOWN_ORDER") {
    orderIsDead(step, state)
    if (task.retry && settleRetry(step)) return
  }

  // Unless the order simply goes on, this answer has settled nothing.
  if (task.status === task.progress && owedToSystem(step.task, step.rules) === "ask") carryOn(step)
  else step.backOff("system")
}

export const unreadable = (step: Step, { message, raw }: Command<"Unreadable">) => {
  step.record("UNREADABLE", { message, raw })
  // It must not take the place of a contradiction, which matters more.
  if (!step.task.alert) {
    step.alert("UNREADABLE_FEEDBACK", "A webhook about this task could not be used. Read it in the history")
  }
  if (owedToSystem(step.task, step.rules) === "ask") step.prompt("system")
}
