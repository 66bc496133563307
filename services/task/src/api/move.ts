import { cleanText, type TransportTaskServiceService } from "@nl-task/contracts"
import { Effect, Schema } from "effect"
import { confirmedByReport } from "../lifecycle/confirmation.ts"
import { outcomeOf } from "../lifecycle/task.ts"
import { taskMessage } from "../wire/task-message.ts"
import { actorOf } from "./access.ts"
import { type ApiContext, type Handlers, shown } from "./context.ts"
import { taskError } from "./errors.ts"
import { makeSettling } from "./settling.ts"
import { choice, Code, OptionalCode, OptionalText, taskFields, validator } from "./validation.ts"

const optionalAudit = { actor: OptionalCode, reason: OptionalText }
const validIssue = validator(Schema.Struct(taskFields))
const validCancel = validator(Schema.Struct({ ...taskFields, ...optionalAudit }))
const validChange = validator(Schema.Struct({ ...taskFields, ...optionalAudit, endPointCode: Code }))
const validResult = validator(
  Schema.Struct({
    ...taskFields,
    eventId: Code,
    result: choice("CALLBACK_STATUS_SUCCESS", "CALLBACK_STATUS_FAILED"),
    errorMessage: Schema.String,
  }),
)

type Calls = "issueTask" | "cancelTask" | "changeDestination" | "receiveCallbackResult"

/** What an owner does to a task that it has created. */
export const moveHandlers = (context: ApiContext): Pick<Handlers<typeof TransportTaskServiceService>, Calls> => {
  const { apply } = context
  const { hasRested, callbackHasRested, checkCallback } = makeSettling(context)
  return {
    issueTask: Effect.fnUntraced(function* (request, caller) {
      const { task } = yield* apply(yield* validIssue(request), caller, { _tag: "Issue", actor: caller.name })
      return { task: shown(task, caller) }
    }),

    cancelTask: Effect.fnUntraced(function* (request, caller) {
      const { actor, reason } = yield* validCancel(request)
      const { task, changed } = yield* apply(
        request,
        caller,
        { _tag: "Cancel", actor: actorOf(caller, actor), reason },
        (now, applied) =>
          !applied.changed ||
          (now.status === "CANCEL_PENDING_EXTERNAL"
            ? hasRested(now, "system")
            : outcomeOf(now) === "FINISH" || callbackHasRested(now)),
      )
      const { taskNo, externalSystem } = task.spec
      if (outcomeOf(task) === "FINISH") {
        return yield* taskError(
          "TOO_LATE",
          task,
          `Task ${taskNo} is ${task.status}: the load was delivered before the cancel took effect`,
        )
      }
      if (!outcomeOf(task) && task.status !== "CANCEL_PENDING_EXTERNAL") {
        const why = task.cancel?.trouble ? `: ${task.cancel.trouble}` : ""
        return yield* taskError(
          "CANCEL_REFUSED",
          task,
          `Task ${taskNo} goes on as ${task.status}. ${externalSystem} refused the cancel${why}`,
        )
      }
      return { task: shown(changed ? yield* checkCallback(task, "cancel") : task, caller) }
    }),

    changeDestination: Effect.fnUntraced(function* (request, caller) {
      const { actor, reason, endPointCode: pointCode } = yield* validChange(request)
      const command = { _tag: "ChangeDestination", actor: actorOf(caller, actor), reason, pointCode } as const
      const { task } = yield* apply(request, caller, command, (now) => !now.redirect || hasRested(now, "system"))
      const { taskNo, externalSystem, endPointCode } = task.spec
      if (endPointCode === pointCode || (task.redirect?.refused === false && !outcomeOf(task)))
        return { task: shown(task, caller) }
      return yield* outcomeOf(task)
        ? taskError("TOO_LATE", task, `Task ${taskNo} is ${task.status}: the move ended before the change took effect`)
        : taskError(
            "DESTINATION_REFUSED",
            task,
            `${externalSystem} refused to send task ${taskNo} to ${pointCode}: ${task.lastError}`,
          )
    }),

    receiveCallbackResult: Effect.fnUntraced(function* (request, caller) {
      const { result, eventId, errorMessage } = yield* validResult(request)
      const { task } = yield* apply(
        request,
        caller,
        result === "CALLBACK_STATUS_SUCCESS"
          ? { _tag: "Confirm", confirmation: confirmedByReport({ result, eventId }) }
          : {
              _tag: "ReportCallbackFailure",
              eventId,
              message: cleanText(errorMessage) || "The owner reported a failure",
            },
      )
      return { task: taskMessage(task, "brief") }
    }),
  }
}
