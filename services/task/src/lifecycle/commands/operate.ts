import type { Command } from "../command.ts"
import { audited, type Step } from "../step.ts"
import { idle, outcomeOf } from "../task.ts"

export const setPriority = (step: Step, command: Command<"SetPriority">) => {
  const { task } = step
  if (command.priority === task.spec.priority) return
  if (task.out || outcomeOf(task)) return step.refuse("TOO_LATE", "a priority counts only before dispatch")
  step.amend({ priority: command.priority })
  step.record("PRIORITY_SET", audited(command, `${task.spec.priority} → ${command.priority}`))
}

export const acknowledge = (step: Step, command: Command<"Acknowledge">) => {
  const { alert, attention } = step.task
  if (!attention || (command.seen ?? attention.reason) !== attention.reason) return
  step.set(alert ? { alert: null } : { acknowledged: attention.reason })
  step.record("ACKNOWLEDGED", audited(command))
}

/** Anything may have happened since the backup, so every task without an outcome counts as out. */
export const restore = (step: Step) => {
  const { task } = step
  if (outcomeOf(task)) return
  const message =
    "Restored from a backup: the move may have happened since. Check it, then use RetryTask or force an outcome"
  step.set({
    out: true,
    sends: task.sends + 1,
    admitted: false,
    blockedBy: [],
    resend: false,
    retry: null,
    redirect: task.redirect && { ...task.redirect, inDoubt: true },
    progress: "FAILED",
    failure: { reason: "RESTORED", message },
    system: { ...idle, attempt: task.system.attempt, dueAt: step.now },
  })
  // A cancel that was asked for goes on.
  if (task.status !== "CANCEL_PENDING_EXTERNAL") step.enter("FAILED")
  step.record("RESTORED", {}, { always: true })
}
