import type { Rules } from "./rules.ts"
import { type Attention, isCallbackPending, isFinal, type Task } from "./task.ts"

const overdueAdvice = {
  CREATED: "it has not been released. Issue or cancel it, or look at its predecessor",
  READY: "it has not been dispatched. See what it waits for",
  ISSUING: "the external system has not said whether it took the order. Check the system",
  ISSUED: "no vehicle has started on it. Check the external system",
  EXECUTING: "the move has not ended. Check the vehicle",
  CANCEL_PENDING_EXTERNAL: "the external system has not confirmed the cancel. Check the vehicle, then force an outcome",
  FINISHED_CALLBACK_PENDING: "the owner has not confirmed the finish. Check the owner",
  CANCEL_CALLBACK_PENDING: "the owner has not confirmed the cancel. Check the owner",
}

interface Deadline {
  readonly at: number
  readonly attention: () => Attention
}

/** The next age at which waiting becomes a matter for a person. */
export const deadlineOf = (task: Task, { timing, owner }: Rules): Deadline | undefined => {
  const { status, gate } = task
  if (gate?.answer.decision === "WAIT") {
    const message = () => `A vehicle waits at ${gate.pointCode} for an answer. Check the owner, or use AnswerAction`
    const at = gate.since + (owner.canRelay ? timing.overdueMs.ACTION : 0)
    return { at, attention: () => ({ reason: "ACTION_UNANSWERED", message: message() }) }
  }
  if (isFinal(status)) {
    if (!task.out) return undefined
    const message = "The forced task's order has not ended, so its carrier is held. Check it, then use ReleaseCarrier"
    return {
      at: task.since + timing.overdueMs.CANCEL_PENDING_EXTERNAL,
      attention: () => ({ reason: "OVERDUE", message }),
    }
  }
  if (status === "FAILED") return undefined
  return {
    at: Math.max(task.since, task.spec.notBefore) + timing.overdueMs[status],
    attention: () => ({ reason: "OVERDUE", message: `${status} for too long: ${overdueAdvice[status]}` }),
  }
}

/** What is wrong with a task now. Unlike an alert, it goes away by itself once it no longer holds. */
export const troubleOf = (task: Task, rules: Rules, now: number): Attention | null => {
  const { spec, status, redirect, cancel } = task
  const { attentionAfterFailures } = rules.timing
  if (status === "FAILED") return task.failure
  if (isCallbackPending(status) && redirect && task.system.calling !== "redirect") {
    const points = `${spec.endPointCode} or ${redirect.pointCode}`
    return { reason: "LOAD_LOST", message: `The load is at ${points}. Find it, and name the point in ForceFinishTask` }
  }
  if (status === "CANCEL_PENDING_EXTERNAL" && cancel?.trouble) {
    const message = `The cancel is not confirmed: ${cancel.trouble}. It is retried. If no vehicle has the order, use ForceCancelTask`
    return { reason: "CANCEL_UNCONFIRMED", message }
  }
  if (isCallbackPending(status) && task.quietAt !== 0) {
    const message = "Callbacks are stopped. Book the change by hand and confirm it with ResolveCallback, or resume them"
    return { reason: "CALLBACK_FAILING", message }
  }
  if (!isFinal(status) && Math.max(task.owner.failures, task.callbackFailures) >= attentionAfterFailures) {
    const message = `Calls to ${spec.ownerService} keep failing, and are retried. Mend the owner, or use ResolveCallback`
    return { reason: "CALLBACK_FAILING", message }
  }
  if (task.lost) {
    const message = "The load was picked, and nobody knows where it is. Find it, then use ReleaseCarrier"
    return { reason: "LOAD_LOST", message }
  }
  if ((task.out || status === "READY") && task.system.failures >= attentionAfterFailures) {
    const message = `Calls to ${spec.externalSystem} keep failing, and are retried. Check the system`
    return { reason: "SYSTEM_FAILING", message }
  }
  const deadline = deadlineOf(task, rules)
  return deadline && deadline.at <= now ? deadline.attention() : null
}
