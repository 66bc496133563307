import {
  AcknowledgeAttentionRequest,
  ActOnTasksRequest,
  type BulkAction,
  CancelTaskRequest,
  GetTaskRequest,
  RetryTaskRequest,
  TaskResult,
} from "@nl-task/contracts"
import { Effect, Stream } from "effect"
import { Command, Flag } from "effect/cli"
import { actor, reason } from "../audit.ts"
import { clientFlags, type Service, withService } from "../connection.ts"
import { described } from "../describe.ts"
import { CliFailure, usage } from "../failure.ts"
import { maybe, text, toggle } from "../flags.ts"
import { jsonLine, note, progress, report } from "../output.ts"
import { pages } from "../pages.ts"
import { filterFlags, filterOf, isNamed, optionalTask, searchFor, selectsAny, type TaskName } from "../selection.ts"
import { actOnTask } from "../task-action.ts"
import { counted, makeTable, statusText } from "../text.ts"

const shared = {
  reason: maybe(reason),
  dryRun: toggle("dry-run", "Tell what would happen to each task, and change nothing"),
  filter: filterFlags,
  actor,
  client: clientFlags,
}
type Given = Command.Command.Config.Infer<typeof shared & { task: typeof optionalTask }>

/** True for a plain call about one task. */
const isSingle = ({ task, filter, dryRun }: Given) => task !== undefined && !selectsAny(filter) && !dryRun

const needReason = (given: Given) =>
  given.reason || given.dryRun ? Effect.void : Effect.fail(usage("Give a --reason; it goes into the history"))

/** For the dry run of one task: it must exist, and is judged in whatever state it is. */
const filterFor = (service: Service, name: TaskName) =>
  Effect.map(service.getTask(GetTaskRequest.fromPartial(name)), ({ task }) => ({
    ...searchFor(name),
    statuses: task ? [task.status] : [],
  }))

const actOnMany = Effect.fnUntraced(function* (action: BulkAction, given: Given & { readonly orderIsDead?: boolean }) {
  const { task, dryRun, client } = given
  if (Boolean(task) === selectsAny(given.filter)) {
    return yield* usage("Give either a task or a filter", "To mean every open task, use --status open.")
  }
  yield* needReason(given)
  const changed = dryRun ? "would change" : "changed"
  const rows = makeTable(["TASK", dryRun ? "WOULD BE" : "STATUS", "RESULT"])
  const rowOf = (result: TaskResult) => [
    result.taskNo,
    statusText(result.status),
    result.errorReason ? `${result.errorReason}: ${result.errorMessage}` : result.changed ? changed : "unchanged",
  ]
  const tally = { all: 0, changed: 0, refused: 0 }
  const summary = () => `${counted(tally.all, "task")}: ${tally.changed} ${changed}, ${tally.refused} refused`

  yield* withService(
    client,
    Effect.fnUntraced(function* (service) {
      const filter = task ? yield* filterFor(service, task) : filterOf(given.filter)
      yield* Stream.runForEach(
        pages((pageToken) =>
          service.actOnTasks(ActOnTasksRequest.fromPartial({ ...given, action, filter, pageToken })),
        ),
        Effect.fnUntraced(function* (page) {
          const results = page.results.filter(({ taskId, taskNo }) => isNamed(task, taskId, taskNo))
          tally.all += results.length
          tally.changed += results.filter((result) => result.changed).length
          tally.refused += results.filter((result) => result.errorReason).length
          yield* report(client.json ? results.map((one) => jsonLine(TaskResult.toJSON(one))) : rows(results.map(rowOf)))
          if (page.nextPageToken) yield* progress(`${summary()} so far`)
        }),
      )
    }),
  )
  if (tally.refused > 0) return yield* new CliFailure({ kind: "failed", message: summary() })
  yield* note(summary())
})

export const cancel = Command.make(
  "cancel",
  { task: optionalTask, ...shared },
  Effect.fnUntraced(function* (given) {
    if (!isSingle(given)) return yield* actOnMany("BULK_ACTION_CANCEL", given)
    const request = CancelTaskRequest.fromPartial({ ...given, ...given.task })
    const { task } = yield* actOnTask(given.client, (service) => service.cancelTask(request))
    if (task?.status !== "TASK_STATUS_CANCEL_PENDING_EXTERNAL") return
    const message =
      "The cancel is recorded, but the external system has not confirmed it: the vehicle may still deliver"
    return yield* new CliFailure({ kind: "pending", message })
  }),
).pipe(
  described("Cancel a task, or all open ones that a filter selects", {
    examples: {
      "One task": 'cancel T202607130001 --reason "Ordered by mistake"',
      "See what recalling a wave would do": "cancel --owner LMS --biz-type TWO_IN --dry-run",
      "Recall it": 'cancel --owner LMS --biz-type TWO_IN --reason "Wrong wave"',
    },
  }),
)

export const retry = Command.make(
  "retry",
  {
    task: optionalTask,
    orderIsDead: toggle("order-is-dead", "You attest that no vehicle will carry out the old order"),
    startPointCode: maybe(text("from", "POINT", "For one task: where the load is now")),
    orderName: maybe(text("order", "NAME", "For one task: the order that you attest dead")),
    ...shared,
  },
  Effect.fnUntraced(function* (given) {
    if (!isSingle(given)) {
      if (!given.startPointCode && !given.orderName) return yield* actOnMany("BULK_ACTION_RETRY", given)
      return yield* usage("--from and --order are for one task, with no filter and no --dry-run")
    }
    yield* needReason(given)
    const request = RetryTaskRequest.fromPartial({ ...given, ...given.task })
    yield* actOnTask(given.client, (service) => service.retryTask(request))
  }),
).pipe(
  described("Get a FAILED task moving, or all that a filter selects", {
    details:
      "An order that still lives is followed. One that failed or is unknown is replaced only with --order-is-dead.",
    examples: {
      "No vehicle has the order": 'retry T202607130001 --order-is-dead --reason "Checked in the fleet manager"',
      "All that one system has parked": 'retry --system ACS --reason "The map is mended"',
    },
  }),
)

const noticeId = text("notice", "ID", "In place of a task: a notice of the overview").pipe(
  Flag.filter(
    (id) => /^[1-9]\d{0,15}$/.test(id),
    () => "a notice's id",
  ),
  maybe,
)

const andOlder = toggle("and-older", "With --notice: every older one too")

export const acknowledge = Command.make(
  "acknowledge",
  { task: optionalTask, noticeId, andOlder, ...shared },
  Effect.fnUntraced(function* (given) {
    if (given.andOlder && !given.noticeId) return yield* usage("--and-older goes with --notice ID")
    if (!given.noticeId && !isSingle(given)) return yield* actOnMany("BULK_ACTION_ACKNOWLEDGE", given)
    if (given.noticeId && (given.task || given.dryRun || selectsAny(given.filter))) {
      return yield* usage("--notice goes with no task, no filter and no --dry-run")
    }
    yield* needReason(given)
    const request = AcknowledgeAttentionRequest.fromPartial({ ...given, ...given.task })
    yield* actOnTask(given.client, (service) => service.acknowledgeAttention(request))
  }),
).pipe(
  described("Clear the attention of a task, or of all that a filter selects, or dismiss a notice", {
    examples: {
      "One task": 'acknowledge T202607130001 --reason "Known, a technician is on the way"',
      "All of one system": 'acknowledge --system ACS --reason "Planned outage"',
    },
  }),
)
