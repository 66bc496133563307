import type { Rules } from "./rules.ts"
import { isCallbackPending, outcomeOf, type OwnerCall, type Side, type SystemCall, type Task } from "./task.ts"

/** Owners book the legs of a journey in the order in which they were driven. */
export const callbackAwaitsPredecessor = (task: Task): boolean => {
  const delivered = task.status === "FINISHED_CALLBACK_PENDING"
  if (task.predecessor === "moved") return delivered || task.spec.startAfter === "PHYSICAL_FINISH"
  return task.predecessor === "open" && delivered && !task.forced
}

export const owedToSystem = (task: Task, { system }: Rules): SystemCall | undefined => {
  if (task.status === "READY") return task.admitted ? "dispatch" : undefined
  const ask = task.out && system.canAsk ? "ask" : undefined
  if (ask && task.askFirst) return ask
  if (task.out && task.cancel?.phase === "wanted") return "cancel"
  if (task.status === "ISSUING") return task.resend ? "dispatch" : ask
  const withdrawn = task.status === "CANCEL_PENDING_EXTERNAL" || outcomeOf(task) !== undefined
  if (task.redirect && !task.redirect.refused && !withdrawn) return "redirect"
  if (system.needsRelease && task.gate && task.gate.answer.decision !== "WAIT" && !task.gate.released) return "release"
  return ask
}

export const owedToOwner = (task: Task, { owner }: Rules): OwnerCall | undefined => {
  if (task.quietAt !== 0) return undefined
  if (owner.canRelay && task.pick?.told === false) return "picked"
  if (owner.canRelay && task.gate?.asking) return "gate"
  // With a redirect left over, nobody knows yet at which of the two points the load is.
  if (!isCallbackPending(task.status) || task.redirect || callbackAwaitsPredecessor(task)) return undefined
  return "callback"
}

/** Names the outside call that a task needs next from one side. */
export const owed = (task: Task, side: Side, rules: Rules): SystemCall | OwnerCall | undefined =>
  side === "system" ? owedToSystem(task, rules) : owedToOwner(task, rules)

/** When that side next needs a slot: for the call that is owed, or because the lease of one runs out. */
export const dueAt = (task: Task, side: Side, rules: Rules): number | undefined => {
  const work = task[side]
  if (work.calling) return work.leaseUntil
  return owed(task, side, rules) && work.dueAt
}

/** True unless a call to that side is in flight or about to be made. */
export const isResting = (task: Task, side: Side, rules: Rules): boolean =>
  !task[side].calling && (dueAt(task, side, rules) ?? Infinity) > task.updatedAt
