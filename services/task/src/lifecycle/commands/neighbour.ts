import type { Command } from "../command.ts"
import type { Step } from "../step.ts"
import { outcomeOf, type Task } from "../task.ts"
import { cancel } from "./cancel.ts"

export const followed = (step: Step, { by }: Command<"Followed">) => {
  const { spec, successors, behind, holdsCarrier } = step.task
  const follower = by.spec.id
  if (by.ahead === spec.id && by.holdsCarrier && holdsCarrier && behind !== follower) step.set({ behind: follower })
  if (by.spec.predecessorId === spec.id && step.task.status !== "FINISHED" && !successors.includes(follower)) {
    step.set({ successors: [...successors, follower] })
  }
}

/** A forced finish is no physical one: its order may still be moving. */
const hasDelivered = (task: Task) => task.status === "FINISHED_CALLBACK_PENDING" && !task.forced && !task.redirect

export const neighbour = (step: Step, { other }: Command<"Neighbour">) => {
  const { task } = step
  if (other.spec.id === task.spec.predecessorId && task.predecessor !== "none") {
    if (outcomeOf(other) === "CANCEL") {
      // A successor that has finished stays so.
      cancel(step, { actor: "", reason: `Its predecessor ${other.spec.taskNo} was cancelled` })
      step.set({ predecessor: "none" })
    } else if (other.status === "FINISHED") step.set({ predecessor: "none" })
    else if (hasDelivered(other) && task.predecessor === "open") step.set({ predecessor: "moved" })
  }
  if (other.spec.id === task.ahead && !other.holdsCarrier) step.set({ ahead: other.ahead })
}
