import type { Command } from "../command.ts"
import type { Step } from "../step.ts"
import { advance, carryOn, findOut, orderUnknown } from "./order.ts"
import { reachOutcome } from "./outcome.ts"

export const admitted = (step: Step, { blockedBy }: Command<"Admit">) => {
  const { task } = step
  const isAdmitted = blockedBy.length === 0
  if (task.status !== "READY" || (task.admitted === isAdmitted && task.blockedBy.join() === blockedBy.join())) return
  step.set({ admitted: isAdmitted, blockedBy })
}

/** The send in flight was certainly not taken. The task stops being out if that was the only one, and says so. */
const takeBack = (step: Step): boolean => {
  const { sends, progress, ended, redirect, status } = step.task
  step.set({ sends: sends - 1 })
  if (sends > 1 || progress !== "ISSUING" || ended) return false

  step.set({ out: false, redirect: null })
  if (redirect) {
    // There is no order left to redirect.
    step.amend({ endPointCode: redirect.pointCode })
    step.record("DESTINATION_CHANGED", { message: redirect.pointCode })
  }
  if (status === "CANCEL_PENDING_EXTERNAL") {
    reachOutcome(step, "CANCEL", {})
    step.record("CANCELLED_UNSENT", { message: "The external system never took the order" }, { always: true })
  }
  return true
}

/** A refused connection, or a system that is busy. */
export const dispatchNotTaken = (step: Step, message: string): void => {
  if (takeBack(step) && step.task.status === "ISSUING") step.enter("READY")
  step.noteFailure("DISPATCH_NOT_TAKEN", message, step.task.system.failures)
  step.backOff("system")
}

export const dispatchUnanswered = (step: Step, message: string): void => {
  if (!step.rules.system.canAsk && step.task.progress === "ISSUING" && !step.task.forced) {
    advance(step, "FAILED", orderUnknown(step, "The dispatch got no answer, and the system cannot be asked"))
  }
  step.noteFailure("DISPATCH_UNANSWERED", message, step.task.system.failures)
  findOut(step)
}

export const dispatched = (step: Step, { attempt, outcome, message = "" }: Command<"Dispatched">) => {
  if (!step.endCall("system", attempt, outcome === "busy" ? "failed" : "answered")) return
  if (outcome === "busy") return dispatchNotTaken(step, message || "The external system is busy")
  if (outcome === "rejected") {
    takeBack(step)
    if (step.task.progress === "ISSUING") {
      const advice = "The external system rejected the order. Mend the cause and use RetryTask, or cancel the task"
      advance(step, "FAILED", { reason: "DISPATCH_REJECTED", message: advice })
    }
    step.noteFailure("DISPATCH_REJECTED", message || "Rejected without a reason", 1)
  } else {
    if (step.task.progress === "ISSUING") advance(step, "ISSUED")
    step.set({ lastError: "" })
    step.record("ACCEPTED")
  }
  carryOn(step)
}
