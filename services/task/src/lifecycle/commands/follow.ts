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
  const reported = outcomeOfState[state]
  const point = details.actualPointCode
  const isPlaceOpen = task.lost || task.redirect !== null
  if (reported) step.set({ out: false, ended: true })
  // A failed order may be resumed, unless it was withdrawn.
  if (state === "FAILED" && task.cancel?.phase === "accepted") step.set({ out: false })

  if (reported && reported !== outcome) contradict(step, `reported ${state}, after the task's ${outcome.toLowerCase()}`)
  else if (reported && point && isPlaceOpen) locate(step, point)
  else if (reported && point && point !== task.actualPointCode) contradict(step, `reported the load at ${point}`)
  else if (details.picked && !task.picked && !point && task.actualPointCode === task.spec.startPointCode) {
    contradict(step, "reported a pick, after the owner was told that the load had not moved")
  } else if (!reported && state !== "FAILED" && !task.out && !task.ended) {
    contradict(step, `reported ${state} for an order that was taken to be gone`)
  }
}

/**
 * Applies what the external system says of the current order. A report may be late, so only an answer to our own
 * question can show that a FAILED order is merely accepted.
 */
export const followOrder = (
  step: Step,
  state: OrderState,
  details: OrderDetails,
  source: "reported" | "asked",
): void => {
  const outcome = outcomeOf(step.task)
  if (outcome) return followAfterOutcome(step, outcome, state, details)
  const reported = outcomeOfState[state]
  if (reported) {
    step.set({ out: false, ended: true })
    return reachOutcome(step, reported, details)
  }

  const { progress, out } = step.task
  if (details.picked) step.set({ picked: true })
  if (state === "EXECUTING") {
    if (!out) step.set({ out: true, sends: 1 })
    advance(step, "EXECUTING")
  } else if (state === "FAILED") {
    if (!out) return
    const message = "The order failed in the external system. Resume it there, use RetryTask, or force an outcome"
    advance(step, "FAILED", { reason: "ORDER_FAILED", message })
    if (details.message) step.set({ lastError: details.message })
  } else if (progress === "ISSUING" || (progress === "FAILED" && source === "asked")) advance(step, "ISSUED")
}
