import type { OrderDetails } from "../command.ts"
import type { Step } from "../step.ts"
import { idle, type Outcome, type Task } from "../task.ts"

/** Where the load is if nobody says. "" if it is not known, or if it has not yet reached the task's start. */
const assumedPoint = (task: Task, outcome: Outcome) => {
  if (outcome === "FINISH") return task.spec.endPointCode
  const neverArrived = task.sends === 0 && task.orderNo === 1 && (task.predecessor === "open" || task.ahead !== 0)
  return task.picked || (neverArrived && task.predecessor !== "moved") ? "" : task.spec.startPointCode
}

/** Fixes the task's outcome, and makes its callback due. The caller records the event. */
export const reachOutcome = (step: Step, outcome: Outcome, details: OrderDetails): void => {
  if (details.picked || outcome === "FINISH") step.set({ picked: true })
  const { task } = step
  const { redirect } = task
  const eitherPoint =
    outcome === "FINISH" &&
    !details.actualPointCode &&
    !task.forced &&
    redirect !== null &&
    (redirect.inDoubt || task.system.calling === "redirect")
  const actualPointCode = details.actualPointCode || (eitherPoint ? "" : assumedPoint(task, outcome))

  step.enter(outcome === "FINISH" ? "FINISHED_CALLBACK_PENDING" : "CANCEL_CALLBACK_PENDING", {
    actualPointCode,
    lost: outcome === "CANCEL" && task.picked && actualPointCode === "",
    resultPayload: details.payload ?? "",
    // A cancel that came too late is no reason for the finish.
    reason: outcome === "FINISH" && !task.forced ? "" : task.reason || (details.message ?? ""),
    redirect: eitherPoint ? redirect : null,
    admitted: false,
    blockedBy: [],
    failure: null,
    retry: null,
    gate: null,
  })
  if (!task.out && !eitherPoint) step.set({ system: { ...idle, attempt: task.system.attempt } })
  if (task.owner.calling === "gate") step.abandon("owner")
  step.work("owner", { dueAt: step.now, tries: 0, failures: 0 })
  // A vehicle that has delivered may still be waiting to leave.
  if (task.gate?.type === "APPLY_LEAVE" && !task.gate.released) {
    step.set({ gate: { ...task.gate, answer: { decision: "ALLOW" }, asking: false } })
    step.prompt("system")
  }
}

/** Names the point of a load whose place was open. */
export const locate = (step: Step, actualPointCode: string): void =>
  step.set({ actualPointCode, lost: false, redirect: null })
