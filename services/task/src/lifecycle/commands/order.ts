import { owedToSystem } from "../owed.ts"
import type { Step } from "../step.ts"
import { type Attention, orderNameOf, outcomeOf, type Progress } from "../task.ts"

/** Notes how far the order is. While a cancel is pending, the status waits for its answer. */
export const advance = (step: Step, progress: Progress, failure: Attention | null = null): void => {
  const { status } = step.task
  const patch = { progress, failure, resend: false }
  if (status === progress || status === "CANCEL_PENDING_EXTERNAL" || outcomeOf(step.task)) step.set(patch)
  else step.enter(progress, progress === "FAILED" ? patch : { ...patch, retry: null })
}

export const orderUnknown = (step: Step, why: string): Attention => ({
  reason: "ORDER_UNKNOWN",
  message: `${why}. Check whether a vehicle has order ${orderNameOf(step.task)}, then use RetryTask or force an outcome`,
})

/** After a force, an order that the system does not know is gone, unless its unanswered dispatch may still land. */
export const forcedOrderUnknown = (step: Step): void => {
  const { progress, since } = step.task
  if (progress !== "ISSUING" || step.now >= since + step.rules.timing.overdueMs.ISSUING) step.set({ out: false })
}

/** After a call that went well: the next one at once, or if that is only a question, after a silence. */
export const carryOn = (step: Step): void => {
  const next = owedToSystem(step.task, step.rules)
  step.schedule("system", next === "ask" || next === undefined ? step.rules.system.askAfterMs : 0, 0)
}

/** After a call whose effect is open: ask at once, or where that cannot be done, try again later. */
export const findOut = (step: Step): void => {
  if (!step.rules.system.canAsk || !step.task.out) return step.backOff("system")
  step.set({ askFirst: true })
  step.schedule("system", 0, step.task.system.tries)
}

/** Drops a question in flight, whose answer would be older than what is known now. */
export const overtakeQuestion = (step: Step): void => {
  if (step.task.system.calling === "ask") step.abandon("system")
}
