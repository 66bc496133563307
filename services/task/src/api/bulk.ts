import { limits, type TaskAdminServiceService, type TaskResult } from "@nl-task/contracts"
import { Array as Arr, Clock, Effect, Equal, Result, Schema } from "effect"
import { commandsJob } from "../engine/jobs.ts"
import type { Command } from "../lifecycle/command.ts"
import { attestationNeeded } from "../lifecycle/commands/retry.ts"
import { decide } from "../lifecycle/decide.ts"
import type { Refusal } from "../lifecycle/refusal.ts"
import { openStatuses, type Task } from "../lifecycle/task.ts"
import { everything, type Filter } from "../store/filter.ts"
import { type ApiContext, auditOf, type Handlers } from "./context.ts"
import { fieldError } from "./errors.ts"
import { filterOf } from "./filter.ts"
import { pageToken, positionOf } from "./paging.ts"
import { auditFields, choice, validator } from "./validation.ts"

const validAction = validator(
  Schema.Struct({ action: choice("BULK_ACTION_CANCEL", "BULK_ACTION_RETRY", "BULK_ACTION_ACKNOWLEDGE") }),
)
const validAudit = validator(Schema.Struct(auditFields))

const chunkSize = 500

const resultOf = (
  found: Task,
  result: Result.Result<{ readonly task: Task; readonly changed: boolean }, Refusal>,
): TaskResult => {
  const { task, changed } = Result.getOrElse(result, () => ({ task: found, changed: false }))
  const { reason = "", message = "" } = Result.isFailure(result) ? result.failure : {}
  const { id, taskNo } = task.spec
  return {
    taskId: String(id),
    taskNo,
    status: `TASK_STATUS_${task.status}`,
    changed,
    errorReason: reason,
    errorMessage: message,
  }
}

/** The single call would wait for the system's word, and then say this unless the order lives. Here nothing waits. */
const refusedAtOnce = (task: Task, command: Command): TaskResult | undefined =>
  command._tag === "Retry" && !command.orderIsDead && task.status === "FAILED" && task.out
    ? resultOf(task, Result.fail(attestationNeeded({ task })))
    : undefined

export const bulkHandlers = ({
  store,
  engine,
  rulesOf,
}: ApiContext): Pick<Handlers<typeof TaskAdminServiceService>, "actOnTasks"> => {
  const rehearse = (tasks: ReadonlyArray<Task>, command: Command, now: number) =>
    tasks.map((found) => {
      const decided = decide(found, command, { now, rules: rulesOf(found), hasRoom: () => true })
      return resultOf(
        found,
        Result.map(decided, ({ task }) => ({ task, changed: task !== found })),
      )
    })

  const perform = (tasks: ReadonlyArray<Task>, command: Command) =>
    Effect.map(
      engine.submit(
        commandsJob(
          tasks.map(({ spec }) => spec.id),
          command,
        ),
      ),
      (results) => Arr.zipWith(tasks, results, resultOf),
    )

  return {
    actOnTasks: Effect.fnUntraced(function* (request, caller) {
      const { action } = yield* validAction(request)
      const given = yield* filterOf(request.filter, caller)
      if (Equal.equals(given, everything))
        return yield* fieldError(
          "INVALID_FIELD",
          "filter",
          "must select something; to mean every task, list the statuses",
        )
      const audit = request.dryRun ? { actor: "", reason: "" } : yield* auditOf(yield* validAudit(request), caller)
      const orElse = (statuses: Filter["statuses"]) => ({
        ...given,
        statuses: given.statuses.length > 0 ? given.statuses : statuses,
      })
      const plans: Record<typeof action, readonly [Filter, Command]> = {
        BULK_ACTION_CANCEL: [orElse(openStatuses), { _tag: "Cancel", ...audit }],
        BULK_ACTION_RETRY: [
          orElse(["FAILED"]),
          { _tag: "Retry", ...audit, orderIsDead: request.orderIsDead, startPointCode: "", orderName: "" },
        ],
        BULK_ACTION_ACKNOWLEDGE: [
          { ...given, attention: true },
          { _tag: "Acknowledge", ...audit },
        ],
      }
      const [filter, command] = plans[action]

      const page = yield* store.search(filter, limits.bulkSize, yield* positionOf(request.pageToken))
      const now = yield* Clock.currentTimeMillis
      const refused = page.tasks.flatMap((task) => refusedAtOnce(task, command) ?? [])
      const others = page.tasks.filter((task) => !refusedAtOnce(task, command))
      // Newest first, so that what a cancel frees does not dispatch a task that is about to be cancelled too.
      const done = yield* Effect.forEach(Arr.chunksOf(others, chunkSize), (chunk) =>
        request.dryRun ? Effect.as(Effect.yieldNow, rehearse(chunk, command, now)) : perform(chunk, command),
      )
      const results = [...refused, ...done.flat()].sort((a, b) => Number(b.taskId) - Number(a.taskId))
      return { results, nextPageToken: pageToken(page.before) }
    }),
  }
}
