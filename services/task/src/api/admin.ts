import { AttentionReason, type TaskAdminServiceService } from "@nl-task/contracts"
import { Clock, Effect, Schema } from "effect"
import type { ApplyOptions } from "../engine/engine.ts"
import { dismissJob } from "../engine/jobs.ts"
import { pendingCallbacksOf } from "../engine/reconfigure.ts"
import type { Audit, Command } from "../lifecycle/command.ts"
import { bookedByOwner } from "../lifecycle/commands/callback.ts"
import { attestationNeeded } from "../lifecycle/commands/retry.ts"
import { confirmedByHand } from "../lifecycle/confirmation.ts"
import { isFinal, type Outcome } from "../lifecycle/task.ts"
import type { Caller } from "./access.ts"
import { type ApiContext, auditOf, type Handlers, shown, type TaskName } from "./context.ts"
import { fieldError, taskError, unknownName } from "./errors.ts"
import { makeSettling } from "./settling.ts"
import { auditFields, choice, Id, OptionalCode, taskFields, validator } from "./validation.ts"

const action = <Fields extends Schema.Struct.Fields>(fields: Fields) =>
  Schema.Struct({ ...taskFields, ...auditFields, ...fields })
const valid = {
  plain: validator(action({})),
  force: validator(action({ actualPointCode: OptionalCode })),
  retry: validator(action({ startPointCode: OptionalCode, orderName: OptionalCode })),
  retryCallbacks: validator(action({ ownerService: OptionalCode })),
  resolve: validator(
    action({ step: choice("RESOLVE_STEP_STOP", "RESOLVE_STEP_CONFIRM", "RESOLVE_STEP_RESUME"), eventId: OptionalCode }),
  ),
  answer: validator(
    action({ decision: choice("ACTION_DECISION_ALLOW", "ACTION_DECISION_REDIRECT"), pointCode: OptionalCode }),
  ),
  acknowledge: validator(action({ noticeId: Id })),
}

const namesTask = ({ taskId, taskNo }: TaskName) => taskId !== "0" || taskNo !== ""
const notBoth = (field: string) => fieldError("INVALID_FIELD", field, "cannot be set together with a task")

type Calls = Exclude<
  keyof typeof TaskAdminServiceService,
  "listTaskEvents" | "getOverview" | "actOnTasks" | "pause" | "resume"
>

/** An operator's ways out, one task at a time. */
export const adminHandlers = (context: ApiContext): Pick<Handlers<typeof TaskAdminServiceService>, Calls> => {
  const { engine, settings } = context
  const { callbackHasRested, checkCallback } = makeSettling(context)

  const act = (
    request: TaskName & Audit,
    caller: Caller,
    commandOf: (audit: Audit) => Command,
    until?: ApplyOptions["until"],
  ) => Effect.flatMap(auditOf(request, caller), (audit) => context.apply(request, caller, commandOf(audit), until))

  const actAndShow = (request: TaskName & Audit, caller: Caller, commandOf: (audit: Audit) => Command) =>
    Effect.map(act(request, caller, commandOf), ({ task }) => ({ task: shown(task, caller) }))

  const force = (outcome: Outcome) =>
    Effect.fnUntraced(function* (request: unknown, caller: Caller) {
      const fields = yield* valid.force(request)
      const { actualPointCode } = fields
      const { task, changed } = yield* act(
        fields,
        caller,
        (audit) => ({ _tag: "Force", ...audit, outcome, actualPointCode }),
        (now, applied) => !applied.changed || callbackHasRested(now),
      )
      return { task: shown(changed ? yield* checkCallback(task, "forced outcome") : task, caller) }
    })

  return {
    forceFinishTask: force("FINISH"),
    forceCancelTask: force("CANCEL"),

    retryTask: Effect.fnUntraced(function* (request, caller) {
      const { startPointCode, orderName } = yield* valid.retry(request)
      const { orderIsDead } = request
      const { task, before, changed } = yield* act(
        request,
        caller,
        (audit) => ({ _tag: "Retry", ...audit, orderIsDead, startPointCode, orderName }),
        (now) => !now.retry,
      )
      const isStillParked =
        changed && before.out && task.status === "FAILED" && task.orderNo === before.orderNo && !task.retry
      if (!isStillParked) return { task: shown(task, caller) }
      if (task.system.failures === 0) return yield* Effect.fail(attestationNeeded({ task }))
      const message = `${task.spec.externalSystem} could not be asked about the order, so nothing was sent; call again when it is back: ${task.lastError}`
      return yield* taskError("SYSTEM_UNAVAILABLE", task, message)
    }),

    retryCallbacks: Effect.fnUntraced(function* (request, caller) {
      const { ownerService } = yield* valid.retryCallbacks(request)
      const command: Command = { _tag: "RetryCallback", ...(yield* auditOf(request, caller)) }
      if (ownerService === "") return { count: Number((yield* context.apply(request, caller, command)).changed) }
      if (namesTask(request)) return yield* notBoth("owner_service")
      const unknown = unknownName("UNKNOWN_OWNER", "owner_service", ownerService, Object.keys(settings.owners))
      if (unknown) return yield* unknown
      return { count: yield* engine.applyToAll(pendingCallbacksOf(ownerService), command) }
    }),

    resolveCallback: Effect.fnUntraced(function* (request, caller) {
      const { step, eventId } = yield* valid.resolve(request)
      if (step === "RESOLVE_STEP_RESUME")
        return yield* actAndShow(request, caller, (audit) => ({ _tag: "ResumeCallback", ...audit }))
      if (step === "RESOLVE_STEP_CONFIRM") {
        if (eventId === "")
          return yield* fieldError("INVALID_FIELD", "event_id", "is required, to say which change was booked")
        return yield* actAndShow(request, caller, (audit) => ({
          _tag: "Confirm",
          confirmation: confirmedByHand({ step, eventId, ...audit }),
        }))
      }
      const { task } = yield* act(request, caller, (audit) => ({ _tag: "StopCallback", ...audit }))
      if (!isFinal(task.status)) yield* Effect.sleep(Math.max(task.quietAt - (yield* Clock.currentTimeMillis) + 1, 0))
      // A delivery that was in flight may have succeeded meanwhile, or another operator may have resumed them.
      const now = yield* context.read(request, caller)
      if (isFinal(now.status) && !now.bookedByHand) return yield* Effect.fail(bookedByOwner(now))
      if (isFinal(now.status) || now.quietAt === task.quietAt) return { task: shown(now, caller) }
      const message = `The callbacks of task ${now.spec.taskNo} were resumed meanwhile; do not book it by hand`
      return yield* taskError("ILLEGAL_TRANSITION", now, message)
    }),

    answerAction: Effect.fnUntraced(function* (request, caller) {
      const { decision, pointCode } = yield* valid.answer(request)
      const isRedirect = decision === "ACTION_DECISION_REDIRECT"
      if (isRedirect === (pointCode === ""))
        return yield* fieldError("INVALID_FIELD", "point_code", "must be set with REDIRECT, and only then")
      const answer = isRedirect ? ({ decision: "REDIRECT", pointCode } as const) : ({ decision: "ALLOW" } as const)
      return yield* actAndShow(request, caller, (audit) => ({ _tag: "AnswerAction", ...audit, answer }))
    }),

    releaseCarrier: (request, caller) =>
      Effect.andThen(
        valid.plain(request),
        actAndShow(request, caller, (audit) => ({ _tag: "ReleaseCarrier", ...audit })),
      ),

    setPriority: (request, caller) =>
      Effect.andThen(
        valid.plain(request),
        actAndShow(request, caller, (audit) => ({ _tag: "SetPriority", ...audit, priority: request.priority })),
      ),

    acknowledgeAttention: Effect.fnUntraced(function* (request, caller) {
      const { noticeId } = yield* valid.acknowledge(request)
      const seen =
        request.attentionReason === AttentionReason.UNSPECIFIED
          ? undefined
          : request.attentionReason.replace("ATTENTION_REASON_", "")
      if (noticeId === "0")
        return yield* actAndShow(request, caller, (audit) => ({ _tag: "Acknowledge", ...audit, seen }))
      if (namesTask(request)) return yield* notBoth("notice_id")
      yield* engine.submit(
        dismissJob(request.andOlder ? 0 : Number(noticeId), Number(noticeId), yield* auditOf(request, caller)),
      )
      return { task: undefined }
    }),
  }
}
