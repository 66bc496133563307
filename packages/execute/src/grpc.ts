import { ActionDecision, EventType, type TaskCallback, TaskCommonServiceService } from "@nl-task/contracts"
import { type Call, implement, type Service } from "@nl-task/grpc"
import { Effect } from "effect"
import type { Guard } from "./access.ts"
import { invalid, readCallback } from "./callback.ts"
import type { Execute } from "./executor.ts"
import type { Answer } from "./handler.ts"

const responseOf = (answer: Answer) =>
  typeof answer === "string"
    ? { decision: answer === "allow" ? ActionDecision.ALLOW : ActionDecision.WAIT, pointCode: "" }
    : { decision: ActionDecision.REDIRECT, pointCode: answer.redirect }

export const taskCommonService = (owner: string, guard: Guard, execute: Execute): Service => {
  const take = (eventType: EventType) =>
    Effect.fnUntraced(function* (message: TaskCallback, call: Call) {
      yield* guard.checkCall(call)
      if (message.eventType !== eventType) return yield* invalid("event_type", `must be ${eventType} in this call`)
      const callback = yield* Effect.fromResult(readCallback(owner, message, call.header("traceparent")))
      return responseOf(yield* execute(callback))
    })
  return implement(TaskCommonServiceService, {
    doHandleFinished: take(EventType.FINISH),
    doHandleCancelled: take(EventType.CANCEL),
    doHandlePicked: take(EventType.PICKED),
    doApplyEnter: take(EventType.APPLY_ENTER),
    doApplyLeave: take(EventType.APPLY_LEAVE),
  })
}
