import { ResolveCallbackRequest, RetryCallbacksRequest, RetryCallbacksResponse } from "@nl-task/contracts"
import { Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { actor, reason } from "../audit.ts"
import { clientFlags as client, withService } from "../connection.ts"
import { described } from "../describe.ts"
import { usage } from "../failure.ts"
import { maybe, text } from "../flags.ts"
import { jsonLine, note, report } from "../output.ts"
import { optionalTask, taskArgument } from "../selection.ts"
import { actOnTask } from "../task-action.ts"
import { counted } from "../text.ts"

export const retryCallbacks = Command.make(
  "retry-callbacks",
  { task: optionalTask, ownerService: maybe(text("owner", "NAME", "All of this owner's")), reason, actor, client },
  Effect.fnUntraced(function* (given) {
    if (!given.task === !given.ownerService) return yield* usage("Give either a task or --owner NAME")
    const request = RetryCallbacksRequest.fromPartial({ ...given, ...given.task })
    const reply = yield* withService(given.client, (service) => service.retryCallbacks(request))
    yield* report([
      given.client.json
        ? jsonLine(RetryCallbacksResponse.toJSON(reply))
        : `${counted(reply.count, "callback")} due now`,
    ])
  }),
).pipe(
  described("Make the pending callbacks of a task or an owner due now", {
    examples: { "The owner is mended": 'retry-callbacks --owner LMS --reason "LMS is back"' },
  }),
)

const step = Flag.ChoiceWithValue("step", [
  ["stop", "RESOLVE_STEP_STOP"],
  ["confirm", "RESOLVE_STEP_CONFIRM"],
  ["resume", "RESOLVE_STEP_RESUME"],
] as const).pipe(Flag.withDescription("Stop deliveries, confirm the booking, or take the stop back"))

/** The first step waits out a handler, which takes longer than other calls are given. */
const stopTimeoutMs = 180_000

export const resolveCallback = Command.make(
  "resolve-callback",
  {
    task: taskArgument,
    step,
    eventId: maybe(text("event-id", "ID", "With confirm: the event that was booked, as stop printed it")),
    reason,
    actor,
    client,
  },
  Effect.fnUntraced(function* (given) {
    if (given.step === "RESOLVE_STEP_CONFIRM" && !given.eventId) {
      return yield* usage("--step confirm needs --event-id", '"nl-task show" gives the whole command.')
    }
    const request = ResolveCallbackRequest.fromPartial({ ...given, ...given.task })
    const { task } = yield* actOnTask(
      { ...given.client, timeoutMs: given.client.timeoutMs ?? stopTimeoutMs },
      (service) => service.resolveCallback(request),
    )
    if (!task?.callbackStopped) return
    yield* note(
      `Book the change in ${task.ownerService} by hand, then run:`,
      `  nl-task resolve-callback ${task.taskNo} --step confirm --event-id ${task.eventId} --reason TEXT`,
    )
  }),
).pipe(
  described("Close a task whose owner's handler can never succeed", {
    details: "Stop the deliveries, book the change by hand, then confirm.",
    examples: {
      First: 'resolve-callback T202607130001 --step stop --reason "The order was deleted"',
      "Once it is booked":
        'resolve-callback T202607130001 --step confirm --event-id 1783900800000000:FINISH --reason "Booked by hand"',
    },
  }),
)
