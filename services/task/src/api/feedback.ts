import {
  cleanText,
  ReportActionRequest,
  ReportFeedbackRequest,
  type TransportTaskServiceService,
} from "@nl-task/contracts"
import { Effect, Schema } from "effect"
import type { Command } from "../lifecycle/command.ts"
import { gateFor } from "../lifecycle/commands/action.ts"
import { type Answer, outcomeOf, type Task } from "../lifecycle/task.ts"
import { fitPayload, payloadOf } from "../wire/payload.ts"
import { fitCode, fitDetails, rawLength } from "../wire/reports.ts"
import { type ApiContext, type Handlers, shown } from "./context.ts"
import { makeSettling } from "./settling.ts"
import { choice, Code, OptionalCode, taskFields, validator } from "./validation.ts"

const feedbackTypes = {
  FEEDBACK_TYPE_ACCEPTED: "ACCEPTED",
  FEEDBACK_TYPE_EXECUTING: "EXECUTING",
  FEEDBACK_TYPE_FINISHED: "FINISHED",
  FEEDBACK_TYPE_CANCELLED: "CANCELLED",
  FEEDBACK_TYPE_FAILED: "FAILED",
  FEEDBACK_TYPE_CANCEL_REFUSED: "CANCEL_REFUSED",
} as const
const actionTypes = {
  ACTION_TYPE_PICKED: "PICKED",
  ACTION_TYPE_APPLY_ENTER: "APPLY_ENTER",
  ACTION_TYPE_APPLY_LEAVE: "APPLY_LEAVE",
} as const

const reportOf = <Types extends object>(types: Types) =>
  Schema.Struct({
    ...taskFields,
    externalEventId: Code,
    orderName: OptionalCode,
    type: choice(...(Object.keys(types) as Array<keyof Types & string>)),
  })
const validFeedback = validator(reportOf(feedbackTypes))
const validAction = validator(reportOf(actionTypes))

export const fitAction = (action: Command<"Action">): Command<"Action"> => ({
  ...action,
  pointCode: fitCode(action.pointCode),
  payload: fitPayload(action.payload),
  raw: cleanText(action.raw, rawLength),
})

/** What a vehicle is told. Anything but a clear answer to its very request is "wait". */
export const answerTo = (task: Task, action: Command<"Action">): Answer =>
  action.type === "PICKED" ? { decision: "ALLOW" } : (gateFor(task, action)?.answer ?? { decision: "WAIT" })

/** What an external system reports. */
export const feedbackHandlers = (
  context: ApiContext,
): Pick<Handlers<typeof TransportTaskServiceService>, "reportFeedback" | "reportAction"> => {
  const { hasRested, callbackHasRested, checkCallback } = makeSettling(context)
  return {
    reportFeedback: Effect.fnUntraced(function* (request, caller) {
      const { type, externalEventId, orderName } = yield* validFeedback(request)
      const command = fitDetails<Command<"Feedback">>({
        _tag: "Feedback",
        type: feedbackTypes[type],
        externalEventId,
        orderName,
        payload: payloadOf(request.payload),
        actualPointCode: request.actualPointCode,
        picked: request.picked,
        message: request.message,
        raw: JSON.stringify(ReportFeedbackRequest.toJSON(request)),
      })
      const mayEndMove = command.type === "FINISHED" || command.type === "CANCELLED"
      const causesCallback = (before: Task) => mayEndMove && outcomeOf(before) === undefined
      const { task, before, changed } = yield* context.apply(
        request,
        caller,
        command,
        (now, applied) => !causesCallback(applied.before) || callbackHasRested(now),
      )
      return {
        task: shown(causesCallback(before) ? yield* checkCallback(task, "feedback") : task, caller),
        duplicate: !changed,
      }
    }),

    reportAction: Effect.fnUntraced(function* (request, caller) {
      const { type, externalEventId, orderName } = yield* validAction(request)
      const command = fitAction({
        _tag: "Action",
        type: actionTypes[type],
        externalEventId,
        orderName,
        pointCode: request.pointCode,
        payload: payloadOf(request.payload),
        raw: JSON.stringify(ReportActionRequest.toJSON(request)),
      })
      const { task } = yield* context.apply(request, caller, command, (now) => hasRested(now, "owner"))
      const answer = answerTo(task, command)
      const pointCode = answer.decision === "REDIRECT" ? answer.pointCode : ""
      return { task: shown(task, caller), decision: `ACTION_DECISION_${answer.decision}` as const, pointCode }
    }),
  }
}
