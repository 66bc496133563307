import type { Audit, Command } from "../command.ts"
import { refusalOf } from "../refusal.ts"
import { audited, isNoteworthy, type Step } from "../step.ts"
import { eventIdOf, idle, isCallbackPending, isFinal, outcomeOf, type Task } from "../task.ts"

const longestRepublishMs = 6 * 60 * 60 * 1000

const checkEvent = (step: Step, eventId: string) => {
  const expected = eventIdOf(step.task)
  if (expected !== "" && eventId === expected) return undefined
  return step.refuse(
    "WRONG_EVENT",
    expected ? `its event is ${expected}, not ${eventId}` : "it has no outcome to confirm",
    "event_id",
  )
}

export const bookedByOwner = (task: Task) =>
  refusalOf(task, "TOO_LATE", "the owner has booked the change itself; do not book it by hand")

const bookedTwice = (step: Step) =>
  step.alert("CONTRADICTION", "The owner booked the change after its callbacks were stopped. Undo any booking by hand")

/** The only way into a final state. */
export const confirm = (step: Step, { confirmation: { eventId, byHand } }: Command<"Confirm">) => {
  const wrong = checkEvent(step, eventId)
  if (wrong) return wrong
  const { task } = step
  if (isFinal(task.status)) {
    if (byHand && !task.bookedByHand) return bookedByOwner(task)
    if (!byHand && task.bookedByHand) bookedTwice(step)
    return
  }
  const isQuiet = task.quietAt !== 0 && task.quietAt <= step.now
  if (byHand && !isQuiet) {
    return step.refuse(
      "ILLEGAL_TRANSITION",
      "a callback may still be delivered; call with RESOLVE_STEP_STOP and await its answer",
    )
  }

  step.enter(outcomeOf(task) === "FINISH" ? "FINISHED" : "CANCELLED", {
    bookedByHand: byHand !== undefined,
    owner: { ...idle, attempt: task.owner.attempt },
    pick: null,
    redirect: null,
    lastError: "",
  })
  if (byHand) step.record("BOOKED_BY_HAND", audited(byHand), { always: true })
  else step.record("CONFIRMED", {}, { always: true })
  if (!byHand && isQuiet) bookedTwice(step)
}

/** The broker has the callback, and redelivers it by itself. Only a long silence calls for another copy. */
const awaitWord = (step: Step) => {
  const delayMs = Math.min(step.rules.timing.republishMs * 2 ** (step.task.published - 1), longestRepublishMs)
  step.schedule("owner", delayMs, 0)
}

export const published = (step: Step, { attempt }: Command<"Published">) => {
  if (!step.endCall("owner", attempt, "answered")) return
  step.set({ published: step.task.published + 1 })
  if (isNoteworthy(step.task.published)) step.record("PUBLISHED")
  awaitWord(step)
}

const countFailure = (step: Step, message: string) => {
  step.set({ callbackFailures: step.task.callbackFailures + 1 })
  step.noteFailure("CALLBACK_FAILED", message, step.task.callbackFailures)
}

export const callbackFailed = (step: Step, message: string): void => {
  countFailure(step, message)
  step.backOff("owner")
}

export const reportFailure = (step: Step, { eventId, message }: Command<"ReportCallbackFailure">) => {
  const wrong = checkEvent(step, eventId)
  if (wrong || isFinal(step.task.status)) return wrong
  countFailure(step, message)
  if (step.task.published === 0 || step.task.owner.calling || step.task.owner.dueAt <= step.now) return
  step.work("owner", { dueAt: 0 })
  awaitWord(step)
}

const noCallback = (step: Step) => step.refuse("ILLEGAL_TRANSITION", "it has no pending callback")

export const retry = (step: Step, audit: Audit) => {
  const { status, quietAt } = step.task
  if (isFinal(status)) return
  if (!isCallbackPending(status)) return noCallback(step)
  if (quietAt !== 0)
    return step.refuse("ILLEGAL_TRANSITION", "its callbacks are stopped; use ResolveCallback to resume them")
  step.set({ published: 0 })
  step.prompt("owner")
  step.record("CALLBACK_RETRIED", audited(audit))
}

export const stop = (step: Step, audit: Audit) => {
  const { task } = step
  if (isFinal(task.status)) return task.bookedByHand ? undefined : bookedByOwner(task)
  if (!isCallbackPending(task.status)) return noCallback(step)
  if (task.quietAt !== 0) return
  // A handler may still be running after its call timed out, or on a message that it has already checked.
  const { owner, timing } = step.rules
  step.set({ quietAt: step.now + (task.owner.attempt === 0 ? 0 : Math.max(owner.leaseMs, timing.handlerLimitMs)) })
  step.record("CALLBACK_STOPPED", audited(audit))
}

export const resume = (step: Step, audit: Audit) => {
  if (isFinal(step.task.status)) return step.refuse("TOO_LATE", "there is no callback left to resume")
  if (!isCallbackPending(step.task.status)) return noCallback(step)
  if (step.task.quietAt === 0) return
  step.set({ quietAt: 0, published: 0 })
  step.prompt("owner")
  step.record("CALLBACK_RESUMED", audited(audit))
}
