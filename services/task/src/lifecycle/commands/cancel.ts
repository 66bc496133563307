import type { Audit, Command } from "../command.ts"
import { audited, isNoteworthy, type Step } from "../step.ts"
import { outcomeOf } from "../task.ts"
import { followOrder } from "./follow.ts"
import { findOut, forcedOrderUnknown } from "./order.ts"
import { reachOutcome } from "./outcome.ts"

/** Has the live order withdrawn, after any call in flight. */
export const withdraw = (step: Step): void => {
  step.set({ cancel: { no: step.nextRequest(), phase: "wanted", trouble: "" }, askFirst: false, retry: null })
  step.prompt("system")
}

export const cancel = (step: Step, audit: Audit) => {
  const { task } = step
  const outcome = outcomeOf(task)
  if (outcome === "FINISH") return step.refuse("TOO_LATE", "the load was delivered; create a task to move it back")
  if (outcome === "CANCEL" || task.status === "CANCEL_PENDING_EXTERNAL") return

  step.set({ reason: audit.reason })
  if (task.out) {
    step.enter("CANCEL_PENDING_EXTERNAL")
    withdraw(step)
  } else reachOutcome(step, "CANCEL", {})
  step.record("CANCEL_REQUESTED", audited(audit), { always: !task.out })
}

/** The cancel is asked for again: the dispatch may still land, and a failed order may resume. */
export const cancelUnconfirmed = (step: Step, trouble: string): void => {
  const { cancel: request } = step.task
  if (request && request.phase !== "refused") step.set({ cancel: { ...request, phase: "wanted", trouble } })
}

export const cancelRefused = (step: Step, message: string | undefined): void => {
  const { cancel: request, status, progress } = step.task
  if (!request || request.phase === "refused" || !step.task.out) return
  step.set({ cancel: { ...request, phase: "refused", trouble: message ?? "" } })
  if (status === "CANCEL_PENDING_EXTERNAL") step.enter(progress, { reason: "" })
  // A system that refuses has the order, and has often finished it.
  if (step.task.status === "ISSUING") step.enter("ISSUED", { progress: "ISSUED" })
  step.prompt("system")
}

export const cancelAnswered = (step: Step, { attempt, outcome, message }: Command<"CancelAnswered">) => {
  if (!step.endCall("system", attempt, "answered")) return
  const { cancel: request, forced, system } = step.task
  if (outcome === "refused") {
    cancelRefused(step, message)
    return step.record("CANCEL_REFUSED", { message })
  }
  const isNews = isNoteworthy(system.tries + 1)
  if (outcome === "accepted") {
    if (request?.phase === "wanted") step.set({ cancel: { ...request, phase: "accepted" } })
    if (step.rules.system.cancelIsFinal && step.task.out) followOrder(step, "CANCELLED", {}, "asked")
    if (isNews || !step.task.out) step.record("CANCEL_ACCEPTED", { message }, { always: !step.task.out })
  } else {
    cancelUnconfirmed(step, "the external system does not know the order")
    if (forced) forcedOrderUnknown(step)
    if (isNews) step.record("CANCEL_ORDER_UNKNOWN", { message })
  }
  findOut(step)
}
