import type { Command, Failure } from "../command.ts"
import { dueAt, owed } from "../owed.ts"
import { isNoteworthy, type Step } from "../step.ts"
import { orderNameOf } from "../task.ts"
import { relayFailed, releaseFailed } from "./action.ts"
import { callbackFailed } from "./callback.ts"
import { cancelUnconfirmed } from "./cancel.ts"
import { redirectUnanswered } from "./destination.ts"
import { dispatchNotTaken, dispatchUnanswered } from "./dispatch.ts"
import { findOut } from "./order.ts"

type Failed = { readonly attempt: number; readonly failure: Failure }

const failureEvents = {
  ask: "ASK_FAILED",
  cancel: "CANCEL_FAILED",
  redirect: "REDIRECT_FAILED",
  release: "RELEASE_FAILED",
} as const

export const systemCallFailed = (step: Step, { attempt, failure }: Failed): void => {
  const call = step.endCall("system", attempt, "failed")
  const { kind, message } = failure
  if (!call) return
  if (call === "dispatch")
    return kind === "unsent" ? dispatchNotTaken(step, message) : dispatchUnanswered(step, message)

  step.noteFailure(failureEvents[call], message, step.task.system.failures)
  if (call === "cancel") cancelUnconfirmed(step, "the external system did not answer")
  if (call === "redirect") redirectUnanswered(step, failure)
  if (call === "release") releaseFailed(step, failure)
  // What an operator attested must not be acted on at some unknown later time.
  if (call === "ask") step.set({ askFirst: false, retry: null })
  if (call === "ask" || kind === "unsent") step.backOff("system")
  else findOut(step)
}

export const ownerCallFailed = (step: Step, { attempt, failure }: Failed): void => {
  const call = step.endCall("owner", attempt, "failed")
  if (call === "callback") callbackFailed(step, failure.message)
  else if (call) relayFailed(step, call, failure)
}

const expired: Failure = { kind: "unknown", message: "No result was recorded before the call's lease ran out" }

/** Takes the call that is due, in the commit before it is made. */
export const lease = (step: Step, { side }: Command<"Lease">) => {
  const isDue = () => (dueAt(step.task, side, step.rules) ?? Infinity) <= step.now
  if (step.task[side].calling && isDue()) {
    const failed = side === "system" ? systemCallFailed : ownerCallFailed
    failed(step, { attempt: step.task[side].attempt, failure: expired })
    // The lease was wait enough.
    step.work(side, { dueAt: step.now })
  }
  const call = owed(step.task, side, step.rules)
  if (!call || !isDue()) return

  const { attempt, failures } = step.task[side]
  step.work(side, { calling: call, attempt: attempt + 1, leaseUntil: step.now + step.rules[side].leaseMs, dueAt: 0 })
  if (call !== "dispatch") return
  const patch = { out: true, sends: step.task.sends + 1, resend: false, admitted: false, progress: "ISSUING" } as const
  if (step.task.status === "READY") step.enter("ISSUING", patch)
  else step.set(patch)
  if (isNoteworthy(failures + 1)) {
    step.record("DISPATCHED", step.task.orderNo > 1 ? { message: `As order ${orderNameOf(step.task)}` } : {})
  }
}
