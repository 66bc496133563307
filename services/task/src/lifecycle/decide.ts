import { Result } from "effect"
import { deadlineOf, troubleOf } from "./attention.ts"
import type { Command, CommandTag } from "./command.ts"
import { action, answerAction, relayed, released } from "./commands/action.ts"
import * as callback from "./commands/callback.ts"
import { cancel, cancelAnswered } from "./commands/cancel.ts"
import { changeDestination, redirectAnswered } from "./commands/destination.ts"
import { admitted, dispatched } from "./commands/dispatch.ts"
import { asked, feedback, unreadable } from "./commands/feedback.ts"
import { force, releaseCarrier } from "./commands/force.ts"
import { lease, ownerCallFailed, systemCallFailed } from "./commands/lease.ts"
import { followed, neighbour } from "./commands/neighbour.ts"
import { acknowledge, restore, setPriority } from "./commands/operate.ts"
import { retry } from "./commands/retry.ts"
import { issue, mayStart } from "./commands/start.ts"
import { dueAt } from "./owed.ts"
import type { Refusal } from "./refusal.ts"
import type { Facts } from "./rules.ts"
import { Step } from "./step.ts"
import { type HistoryEvent, initial, isFinal, type Spec, type Task } from "./task.ts"

export interface Decision {
  /** The very task that was given, if the command changed nothing. */
  readonly task: Task
  readonly events: ReadonlyArray<HistoryEvent>
}

type Handler<Tag extends CommandTag> = (step: Step, command: Command<Tag>) => Refusal | void

const handlers: { readonly [Tag in CommandTag]: Handler<Tag> } = {
  Issue: issue,
  Cancel: cancel,
  ChangeDestination: changeDestination,
  Confirm: callback.confirm,
  ReportCallbackFailure: callback.reportFailure,
  Feedback: feedback,
  Action: action,
  Unreadable: unreadable,
  Force: force,
  Retry: retry,
  RetryCallback: callback.retry,
  StopCallback: callback.stop,
  ResumeCallback: callback.resume,
  AnswerAction: answerAction,
  ReleaseCarrier: releaseCarrier,
  SetPriority: setPriority,
  Acknowledge: acknowledge,
  Restore: restore,
  Tick: (step, { rulesChanged }) => {
    if (rulesChanged || (step.task.wakeAt !== 0 && step.task.wakeAt <= step.now)) step.set({ wakeAt: 0 })
  },
  Admit: admitted,
  Lease: lease,
  Followed: followed,
  Neighbour: neighbour,
  Dispatched: dispatched,
  Asked: asked,
  CancelAnswered: cancelAnswered,
  RedirectAnswered: redirectAnswered,
  Released: released,
  SystemCallFailed: systemCallFailed,
  Relayed: relayed,
  Published: callback.published,
  OwnerCallFailed: ownerCallFailed,
}

export const commandTags = Object.keys(handlers) as ReadonlyArray<CommandTag>

/** A timer costs an index entry, so a deadline gets one only if no call would look at the task before. */
const wakeAtOf = ({ task, rules, now }: Step): number => {
  const start = task.status === "CREATED" ? task.spec.notBefore : task.status === "READY" ? task.system.dueAt : 0
  const deadline = deadlineOf(task, rules)?.at ?? 0
  const nextCall = Math.min(dueAt(task, "system", rules) ?? Infinity, dueAt(task, "owner", rules) ?? Infinity)
  const wakeAt = Math.min(start > now ? start : Infinity, deadline > now && deadline < nextCall ? deadline : Infinity)
  return wakeAt === Infinity ? 0 : wakeAt
}

/** What follows from any change: the start, the freed carrier, attention and the next timer. */
const conclude = (step: Step): Decision => {
  if (step.task.status === "CREATED" && mayStart(step)) {
    step.enter("READY")
    step.record("READY")
  }
  const { task, now } = step
  const trouble = troubleOf(task, step.rules, now)
  const acknowledged = trouble?.reason === task.acknowledged ? task.acknowledged : null
  const attention = task.alert ?? (acknowledged ? null : trouble)
  // The wording of a trouble may change with every retry, whereas each alert is news.
  const key = task.alert ? "message" : "reason"
  if (attention && attention[key] !== task.attention?.[key]) step.record("ATTENTION", { message: attention.message })
  step.set({
    attention,
    acknowledged,
    holdsCarrier: task.holdsCarrier && (!isFinal(task.status) || task.out || task.lost),
    wakeAt: wakeAtOf(step),
    updatedAt: now,
    eventCount: task.eventCount + step.events.length,
  })
  return { task: step.task, events: step.events }
}

/** Gives the next task and its history events, or a refusal. Nothing else changes a task. */
export const decide = <Tag extends CommandTag>(
  task: Task,
  command: Command<Tag>,
  facts: Facts,
): Result.Result<Decision, Refusal> => {
  const step = new Step(task, facts)
  const refused = (handlers[command._tag] as Handler<Tag>)(step, command)
  if (refused) return Result.fail(refused)
  return Result.succeed(step.task === task && step.events.length === 0 ? { task, events: [] } : conclude(step))
}

/** A new task. `ahead` is the latest task that holds its carrier, or 0. */
export const create = (
  spec: Spec,
  { held, ahead, actor }: { readonly held: boolean; readonly ahead: number; readonly actor: string },
  facts: Facts,
): Decision => {
  const predecessor = spec.predecessorId === 0 ? "none" : "open"
  const step = new Step({ ...initial, spec, since: facts.now, held, ahead, predecessor }, facts)
  step.record("CREATED", actor ? { actor } : {})
  return conclude(step)
}
