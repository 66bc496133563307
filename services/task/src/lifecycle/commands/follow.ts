import type { OrderDetails, OrderState } from "../command.ts"
import type { Step } from "../step.ts"
import { type Outcome, outcomeOf } from "../task.ts"
import { advance } from "./order.ts"
import { locate, reachOutcome } from "./outcome.ts"

const outcomeOfState: Partial<Record<OrderState, Outcome>> = { FINISHED: "FINISH", CANCELLED: "CANCEL" }

const contradict = (step: Step, what: string) =>
  step.alert(
    "CONTRADICTION",
    `The external system ${what}. The outcome stands: check where the load is, and correct the books`,
  )

/** The outcome never changes. What is learnt afterwards can only end the order, place the load or raise attention. */
const followAfterOutcome = (step: Step, outcome: Outcome, state: OrderState, details: OrderDetails) => {
  const { task } = step
  const { spec, actualPointCode } = task
  const reported = outcomeOfState[state]
  // A finish that names no point is at the destination, which need not be where the operator put the load.
  const point = details.actualPointCode || (reported === "FINISH" && !task.ended ? spec.endPointCode : "")
  const isPlaceOpen = task.lost || task.redirect !== null
  if (reported) step.set({ out: false, ended: true })

  if (reported && reported !== outcome) contradict(step, `reported ${state}, after the task's ${outcome.toLowerCase()}`)
  else if (reported && point && isPlaceOpen) locate(step, point)
  else if (reported && point && point !== actualPointCode) contradict(step, `reported the load at ${point}`)
  else if (details.picked && !task.picked && !point && actualPointCode === spec.startPointCode) {
    contradict(step, "reported a pick, after the owner was told that the load had not moved")
    if (task.out) step.set({ picked: true, lost: true, actualPointCode: "" })
  } else if (!reported && state !== "FAILED" && !task.out && !task.ended) {
    contradict(step, `reported ${state} for an order that was taken to be gone`)
  }
}

/**
 * Applies what the external system says of the current order. A report may be late, so only an answer to our own
 * question can show that a FAILED order is merely accepted, or that a withdrawn one has stopped.
 */
export const followOrder = (
  step: Step,
  state: OrderState,
  details: OrderDetails,
  source: "reported" | "asked",
): void => {
  const outcome = outcomeOf(step.task)
  if (outcome) {
    followAfterOutcome(step, outcome, state, details)
    // A failed order may be resumed. It has ended only if the operator forced it as failed, and it was then withdrawn.
    const { progress, cancel } = step.task
    if (state === "FAILED" && source === "asked" && progress === "FAILED" && cancel?.phase === "accepted")
      step.set({ out: false })
    return
  }
  const reported = outcomeOfState[state]
  if (reported) {
    step.set({ out: false, ended: true })
    return reachOutcome(step, reported, details)
  }

  const { progress, out } = step.task
  if (details.picked) step.set({ picked: true })
  // The system has the order after all, though it rejected the dispatch.
  if (!out && state !== "FAILED") step.set({ out: true, sends: 1 })
  if (state === "EXECUTING") advance(step, "EXECUTING")
  else if (state === "FAILED") {
    if (!out) return
    const message = "The order failed in the external system. Resume it there, use RetryTask, or force an outcome"
    advance(step, "FAILED", { reason: "ORDER_FAILED", message })
    if (details.message) step.set({ lastError: details.message })
  } else if (progress === "ISSUING" || (progress === "FAILED" && source === "asked")) advance(step, "ISSUED")
}
