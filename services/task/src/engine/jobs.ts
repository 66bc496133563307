import { limits } from "@nl-task/contracts"
import { Effect, Result } from "effect"
import { type Pause, type PauseScope, pauseResource } from "../lifecycle/claims.ts"
import type { Audit, Command } from "../lifecycle/command.ts"
import { type Refusal, refusal } from "../lifecycle/refusal.ts"
import type { HistoryEvent, Task } from "../lifecycle/task.ts"
import { nextIdOf } from "../store/site.ts"
import type { Batch } from "./batch.ts"
import { type Created, createTasks, type ItemRefusal, type NewTask } from "./creation.ts"
import type { Job } from "./job.ts"

export interface Applied {
  readonly before: Task
  /** Whether this very command changed anything. */
  readonly changed: boolean
  /** As committed, with whatever else its batch did. */
  readonly task: Task
}

export const taskNotFound = (name: string | number, field = "task_id"): Refusal =>
  refusal("TASK_NOT_FOUND", `There is no task with ${field} ${name}`, field)

const pointOf = (command: Command) => {
  if (command._tag === "ChangeDestination") return command.pointCode
  return "answer" in command && command.answer.decision === "REDIRECT" ? command.answer.pointCode : undefined
}

const applyTo = (batch: Batch, id: number, command: Command, isVisible: (task: Task) => boolean) => {
  const before = batch.get(id)
  if (!before || !isVisible(before)) return () => Result.fail(taskNotFound(id))
  const decided = batch.apply(before, command)
  return (): Result.Result<Applied, Refusal> =>
    Result.map(decided, ({ task }) => ({ before, changed: task !== before, task: batch.latest(task) }))
}

const anyTask = () => true

/** A task that is not visible to the caller is answered as if it did not exist. */
export const commandJob = (
  id: number,
  command: Command,
  isVisible: (task: Task) => boolean = anyTask,
): Job<Result.Result<Applied, Refusal>> => ({
  ids: [id],
  pointCode: pointOf(command),
  run: (batch) => applyTo(batch, id, command, isVisible),
})

/** One command for each of many tasks, each with a result of its own. */
export const commandsJob = (
  ids: ReadonlyArray<number>,
  command: Command,
): Job<ReadonlyArray<Result.Result<Applied, Refusal>>> => ({
  ids,
  run: (batch) => {
    const replies = ids.map((id) => applyTo(batch, id, command, anyTask))
    return () => replies.map((reply) => reply())
  },
})

export const createJob = (
  creates: ReadonlyArray<NewTask>,
): Job<Result.Result<ReadonlyArray<Created>, ItemRefusal>> => ({
  creates,
  run: (batch, earlier) => {
    const result = createTasks(batch, earlier, creates)
    return () => Result.map(result, (all) => all.map(({ task, replayed }) => ({ task: batch.latest(task), replayed })))
  },
})

/** An event of the site has no status, and is sent without one. */
export const siteEvent = (type: string, message: string, actor = ""): HistoryEvent => ({
  type,
  status: "CREATED",
  message,
  actor,
})

export const pauseJob = (
  scope: PauseScope,
  audit: Audit,
  change: "PAUSED" | "RESUMED",
): Job<Result.Result<ReadonlyArray<Pause>, Refusal>> => ({
  run: (batch) => {
    const { pauses } = batch.site
    const resource = pauseResource(scope)
    const others = pauses.filter((pause) => pauseResource(pause) !== resource)
    if (change === "PAUSED" && others.length >= limits.pauses) {
      return () =>
        Result.fail(refusal("LIMIT_REACHED", `There are ${limits.pauses} pauses already; use a shorter point prefix`))
    }
    if ((change === "PAUSED") === (others.length === pauses.length)) {
      batch.site = {
        ...batch.site,
        pauses: change === "PAUSED" ? [...others, { ...scope, ...audit, since: batch.now }] : others,
      }
      batch.siteEvents.push(siteEvent(change, `${audit.reason} (${resource})`, audit.actor))
      batch.freed.add(resource)
    }
    return () => Result.succeed(batch.site.pauses)
  },
})

/** Keeps a webhook that names no usable task. Past the limit, the oldest notice makes room. */
export const noticeJob = (externalSystem: string, message: string, raw: string): Job<void> => ({
  prepare: (batch) => Effect.asVoid(batch.lookups.keepNotices(limits.notices - 1)),
  run: (batch) => {
    const id = nextIdOf(batch.site, batch.now)
    batch.site = { ...batch.site, lastId: id }
    batch.notices.push({ id, at: batch.now, external_system: externalSystem, message, raw })
    return () => {}
  },
})

/** Dismisses the notices from one id to another. The site's history keeps the newest of them. */
export const dismissJob = (firstId: number, lastId: number, { actor, reason }: Audit): Job<void> => ({
  prepare: (batch) =>
    Effect.map(batch.lookups.dropNotices(firstId, lastId), (dropped) => {
      const [newest, ...others] = dropped.toSorted((a, b) => b.id - a.id)
      const more = others.length > 0 ? `, and ${others.length} older` : ""
      if (newest) batch.siteEvents.push(siteEvent("NOTICE_DISMISSED", `${reason} (${newest.message}${more})`, actor))
    }),
  run: () => () => {},
})
