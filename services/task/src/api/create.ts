import { hash } from "node:crypto"
import { limits, type TransportTaskServiceService } from "@nl-task/contracts"
import { currentTraceparent, type RpcError } from "@nl-task/grpc"
import { Effect, Predicate, Result, Schema } from "effect"
import type { Settings } from "../config/settings.ts"
import type { Created, NewTask } from "../engine/creation.ts"
import { createJob } from "../engine/jobs.ts"
import { payloadOf } from "../wire/payload.ts"
import { taskMessage } from "../wire/task-message.ts"
import { type Caller, notYours } from "./access.ts"
import type { ApiContext, Handlers } from "./context.ts"
import { fieldError, unknownName } from "./errors.ts"
import { choice, Code, Id, OptionalCode, Payload, Time, validator } from "./validation.ts"

const Request = Schema.Struct({
  requestId: OptionalCode,
  ownerService: Code,
  bizType: Code,
  bizId: Code,
  handlerCode: Code,
  externalSystem: Code,
  externalTaskType: OptionalCode,
  startPointCode: Code,
  endPointCode: Code,
  vehicleCode: Code,
  priority: Schema.Number,
  requestPayload: Payload,
  dispatchPayload: Payload,
  held: Schema.Boolean,
  notBefore: Time,
  predecessorId: Id,
  predecessorRequestId: OptionalCode,
  startAfter: choice("START_AFTER_UNSPECIFIED", "START_AFTER_FINISHED", "START_AFTER_PHYSICAL_FINISH"),
})
type Request = typeof Request.Type

const validOne = validator(Request)
const validBatch = validator(Schema.Struct({ requests: Schema.Array(Request) }))

/** Protobuf runtimes write the keys of a Struct in any order, also from one retry to the next. */
const canonical = (value: unknown): unknown => {
  if (Array.isArray(value)) return ["list", value.map(canonical)]
  if (!Predicate.isObject(value)) return value
  return [
    "object",
    Object.keys(value)
      .sort()
      .map((key) => [key, canonical(value[key])]),
  ]
}

/** Stored with every task: a change here would make the repeat of an earlier request look like other content. */
const fingerprintOf = (request: Request) => {
  const { ownerService, bizType, bizId, handlerCode, externalSystem, externalTaskType, vehicleCode } = request
  const content = [
    [ownerService, bizType, bizId, handlerCode, externalSystem, externalTaskType],
    [request.startPointCode, request.endPointCode, vehicleCode, request.priority],
    [canonical(request.requestPayload ?? {}), canonical(request.dispatchPayload ?? {})],
    [request.held, request.notBefore?.getTime() ?? 0, request.predecessorId, request.predecessorRequestId],
    request.startAfter === "START_AFTER_PHYSICAL_FINISH",
  ]
  return hash("sha256", JSON.stringify(content), "base64url").slice(0, 22)
}

const faultOf = (
  settings: Settings["Service"],
  request: Request,
  caller: Caller,
  prefix: string,
): RpcError | undefined => {
  const { owners, "external-systems": systems } = settings
  const { ownerService, externalSystem, handlerCode } = request
  if (caller.role === "owner" && ownerService !== caller.peer) return notYours(caller)
  const unknown =
    unknownName("UNKNOWN_OWNER", `${prefix}owner_service`, ownerService, Object.keys(owners)) ??
    unknownName("UNKNOWN_SYSTEM", `${prefix}external_system`, externalSystem, Object.keys(systems)) ??
    unknownName(
      "UNKNOWN_HANDLER",
      `${prefix}handler_code`,
      handlerCode,
      owners[ownerService]?.handlers ?? [handlerCode],
    )
  if (unknown) return unknown
  if (request.predecessorId !== "0" && request.predecessorRequestId !== "") {
    return fieldError("INVALID_FIELD", `${prefix}predecessor_request_id`, "cannot be set together with predecessor_id")
  }
  return undefined
}

const newTask = (request: Request, caller: Caller, traceparent: string): NewTask => ({
  held: request.held,
  predecessorRequestId: request.predecessorRequestId,
  actor: caller.name,
  spec: {
    requestId: request.requestId,
    fingerprint: fingerprintOf(request),
    ownerService: request.ownerService,
    bizType: request.bizType,
    bizId: request.bizId,
    handlerCode: request.handlerCode,
    externalSystem: request.externalSystem,
    externalTaskType: request.externalTaskType,
    startPointCode: request.startPointCode,
    endPointCode: request.endPointCode,
    vehicleCode: request.vehicleCode,
    priority: request.priority,
    requestPayload: payloadOf(request.requestPayload),
    dispatchPayload: payloadOf(request.dispatchPayload),
    notBefore: request.notBefore?.getTime() ?? 0,
    predecessorId: Number(request.predecessorId),
    startAfter: request.startAfter === "START_AFTER_PHYSICAL_FINISH" ? "PHYSICAL_FINISH" : "FINISHED",
    traceparent,
  },
})

export const createHandlers = ({
  settings,
  store,
  engine,
}: ApiContext): Pick<Handlers<typeof TransportTaskServiceService>, "createTask" | "batchCreateTasks"> => {
  const create = Effect.fnUntraced(function* (
    requests: ReadonlyArray<Request>,
    caller: Caller,
    prefixOf: (index: number) => string,
  ) {
    for (const [index, request] of requests.entries()) {
      const fault = faultOf(settings, request, caller, prefixOf(index))
      if (fault) return yield* fault
    }
    const traceparent = (yield* currentTraceparent) ?? ""
    const result = yield* engine.submit(createJob(requests.map((request) => newTask(request, caller, traceparent))))
    if (Result.isSuccess(result)) return result.success
    const { index, field, message } = result.failure
    const prefix = prefixOf(index)
    return yield* Effect.fail({
      ...result.failure,
      field: prefix + field,
      message: prefix.replace(/\.$/, ": ") + message,
    })
  })

  return {
    createTask: Effect.fnUntraced(function* (request, caller) {
      const [created] = yield* create([yield* validOne(request)], caller, () => "")
      const { task, replayed } = created as Created
      return { task: taskMessage(yield* store.lookups.withPayloads(task), "full"), replayed }
    }),
    batchCreateTasks: (request, caller) => {
      const { length } = request.requests
      if (length === 0 || length > limits.batchSize) {
        return Effect.fail(
          fieldError("INVALID_FIELD", "requests", `must hold 1 to ${limits.batchSize} items, not ${length}`),
        )
      }
      return validBatch(request).pipe(
        Effect.flatMap(({ requests }) => create(requests, caller, (index) => `requests[${index}].`)),
        Effect.map((all) => ({
          results: all.map(({ task, replayed }) => ({ task: taskMessage(task, "brief"), replayed })),
        })),
      )
    },
  }
}
