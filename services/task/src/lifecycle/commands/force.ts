import type { Audit, Command } from "../command.ts"
import { audited, type Step } from "../step.ts"
import { outcomeOf } from "../task.ts"
import { withdraw } from "./cancel.ts"
import { locate, reachOutcome } from "./outcome.ts"

export const force = (step: Step, command: Command<"Force">) => {
  const { task } = step
  const { outcome, actualPointCode } = command
  const chosen = outcomeOf(task)
  if (chosen && chosen !== outcome)
    return step.refuse("TOO_LATE", "its outcome is fixed, and the owner may have booked it")
  if (chosen && task.redirect) {
    if (!actualPointCode) return step.refuse("INVALID_FIELD", "say at which point the load is", "actual_point_code")
    locate(step, actualPointCode)
    return step.record("LOAD_LOCATED", audited(command, actualPointCode))
  }
  if (chosen) return

  step.set({ forced: true, reason: command.reason })
  reachOutcome(step, outcome, { actualPointCode })
  if (task.out) withdraw(step)
  step.record(`FORCED_${outcome}`, audited(command, step.task.actualPointCode), { always: true })
}

export const releaseCarrier = (step: Step, audit: Audit) => {
  const { task } = step
  if (!outcomeOf(task)) return step.refuse("ILLEGAL_TRANSITION", "the move has no outcome yet; cancel it or force one")
  if (!task.holdsCarrier) return
  if (!task.out && !task.lost) {
    const mayBeRepeat = task.forced || (task.picked && task.actualPointCode === "" && !task.redirect)
    const advice = "only its callback holds the carrier; see RetryCallbacks and ResolveCallback"
    return mayBeRepeat ? undefined : step.refuse("ILLEGAL_TRANSITION", advice)
  }
  step.set({ out: false, lost: false })
  step.record("CARRIER_RELEASED", audited(audit))
}
