import type { Command, Failure } from "../command.ts"
import { audited, type Step } from "../step.ts"
import { outcomeOf } from "../task.ts"
import { carryOn } from "./order.ts"
import { locate } from "./outcome.ts"

/** Whether the task may take a claim on that point too. */
export const fits = (step: Step, pointCode: string): boolean => {
  const { spec, redirect } = step.task
  return [spec.startPointCode, spec.endPointCode, redirect?.pointCode].includes(pointCode) || step.hasRoom(pointCode)
}

export const pointFull = (step: Step, pointCode: string) =>
  step.refuse("POINT_FULL", `${pointCode} is at its cap; choose another point, or call again later`)

export const changeDestination = (step: Step, command: Command<"ChangeDestination">) => {
  const { task } = step
  const { pointCode } = command
  const pending = task.redirect?.refused === false ? task.redirect : null
  if (pointCode === (task.redirect ? pending?.pointCode : task.spec.endPointCode)) return
  if (outcomeOf(task)) return step.refuse("TOO_LATE", "the move has ended; create a task to move the load on")
  if (task.status === "CANCEL_PENDING_EXTERNAL") return step.refuse("ILLEGAL_TRANSITION", "it is being cancelled")
  const note = audited(command, `${task.spec.endPointCode} → ${pointCode}`)
  if (!task.out) {
    step.amend({ endPointCode: pointCode })
    step.set({ admitted: false, blockedBy: [] })
    return step.record("DESTINATION_CHANGED", note)
  }

  if (!step.rules.system.canRedirect) {
    const advice = `${task.spec.externalSystem} cannot change the destination of an order; cancel the task and create another`
    return step.refuse("DESTINATION_REFUSED", advice)
  }
  if (pending)
    return step.refuse("ILLEGAL_TRANSITION", `the change to ${pending.pointCode} is not yet answered; call again later`)
  if (task.redirect) {
    return step.refuse(
      "DESTINATION_REFUSED",
      `the vehicle may be heading for ${task.redirect.pointCode}; wait for the finish`,
    )
  }
  if (!fits(step, pointCode)) return pointFull(step, pointCode)
  step.set({ redirect: { no: step.nextRequest(), pointCode, inDoubt: false, refused: false } })
  step.prompt("system")
  step.record("DESTINATION_REQUESTED", note)
}

/** The vehicle certainly was not redirected. If it has finished meanwhile, that places the load. */
const forget = (step: Step) => {
  if (outcomeOf(step.task)) locate(step, step.task.spec.endPointCode)
  else step.set({ redirect: null })
}

export const redirectUnanswered = (step: Step, { kind }: Failure): void => {
  const { redirect } = step.task
  if (!redirect || redirect.inDoubt) return
  if (kind !== "unsent") step.set({ redirect: { ...redirect, inDoubt: true } })
  else if (outcomeOf(step.task)) forget(step)
}

export const redirectAnswered = (step: Step, { attempt, outcome, message }: Command<"RedirectAnswered">) => {
  if (!step.endCall("system", attempt, "answered")) return
  const { redirect, gate, owner } = step.task
  if (redirect && outcome === "refused") {
    // After an unanswered try, this refusal may only mean "that is done already".
    if (redirect.inDoubt) step.set({ redirect: { ...redirect, refused: true } })
    else forget(step)
    step.noteFailure("DESTINATION_REFUSED", message || "Refused without a reason", 1)
  } else if (redirect && outcomeOf(step.task)) {
    // Accepted and finished, in an order that nobody knows.
    step.set({ redirect: { ...redirect, inDoubt: true } })
  } else if (redirect) {
    // A request to enter the old destination, or an answer that sends the vehicle there, no longer counts.
    const isMoot =
      gate?.type === "APPLY_ENTER" &&
      (gate.pointCode === step.task.spec.endPointCode || gate.answer.decision === "REDIRECT")
    step.amend({ endPointCode: redirect.pointCode })
    step.set({ redirect: null, gate: isMoot ? null : gate })
    if (isMoot && owner.calling === "gate") step.abandon("owner")
    step.record("DESTINATION_CHANGED", { message: redirect.pointCode })
  }
  carryOn(step)
}
