import type { Command } from "../command.ts"
import type { Step } from "../step.ts"
import { outcomeOf } from "../task.ts"

export const mayStart = ({ task, now }: Step): boolean =>
  !task.held &&
  task.spec.notBefore <= now &&
  (task.predecessor === "none" || (task.predecessor === "moved" && task.spec.startAfter === "PHYSICAL_FINISH"))

export const issue = (step: Step, { actor }: Command<"Issue">) => {
  const { task } = step
  if (task.status === "CANCEL_PENDING_EXTERNAL" || outcomeOf(task) === "CANCEL") {
    return step.refuse("ILLEGAL_TRANSITION", "it cannot be issued; create a new task")
  }
  if (!task.held || outcomeOf(task)) return
  step.set({ held: false })
  step.record("HOLD_RELEASED", { actor })
}
