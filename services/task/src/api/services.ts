import { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import { type Call, type Definition, errorOf, type Handlers as GrpcHandlers, implement } from "@nl-task/grpc"
import { Cause, Context, Effect, Layer, Record, Stream } from "effect"
import { observeRequest } from "../observability/metrics.ts"
import { allowedRoles, type Authorize, type Caller, type CallName, makeAuthorize } from "./access.ts"
import { adminHandlers } from "./admin.ts"
import { bulkHandlers } from "./bulk.ts"
import { type Handlers, makeContext } from "./context.ts"
import { createHandlers } from "./create.ts"
import { type ApiError, toRpcError } from "./errors.ts"
import { feedbackHandlers } from "./feedback.ts"
import { moveHandlers } from "./move.ts"
import { overview } from "./overview.ts"
import { pauseHandlers } from "./pause.ts"
import { readHandlers } from "./read.ts"
import { watchHandlers } from "./watch.ts"

type AnyHandler = (
  request: unknown,
  caller: Caller,
) => Effect.Effect<unknown, ApiError> & Stream.Stream<unknown, ApiError>

/** Puts each call behind its access rule, and turns every failure into a gRPC status. */
const guard = <D extends Definition>(definition: D, handlers: Handlers<D>, authorize: Authorize) =>
  Record.map(definition, ({ path, responseStream }, name) => {
    const handler = handlers[name] as AnyHandler
    const method = path.slice(path.lastIndexOf("/") + 1)
    const admitted = (call: Call) => Effect.fromResult(authorize(call, allowedRoles[name as CallName]))
    if (responseStream) {
      return (request: unknown, call: Call) =>
        Stream.mapError(Stream.unwrap(Effect.map(admitted(call), (caller) => handler(request, caller))), toRpcError)
    }
    return (request: unknown, call: Call) => {
      const startedAt = performance.now()
      const observe = (code: string) => observeRequest(method, code, performance.now() - startedAt)
      return Effect.matchCauseEffect(
        Effect.flatMap(admitted(call), (caller) => handler(request, caller)),
        {
          onSuccess: (response) => Effect.as(observe("OK"), response),
          onFailure: (cause: Cause.Cause<ApiError>) =>
            Effect.flatMap(errorOf(Cause.map(cause, toRpcError)), (error) =>
              Effect.andThen(observe(error.code), Effect.fail(error)),
            ),
        },
      )
    }
  }) as GrpcHandlers<D>

const make = Effect.gen(function* () {
  const context = yield* makeContext
  const authorize = makeAuthorize(context.settings)
  const handlers = {
    ...createHandlers(context),
    ...readHandlers(context),
    ...(yield* watchHandlers(context)),
    ...moveHandlers(context),
    ...feedbackHandlers(context),
    ...adminHandlers(context),
    ...bulkHandlers(context),
    ...pauseHandlers(context),
    getOverview: (_: unknown, caller: Caller) => overview(context, caller),
  }
  const services = [
    implement(TransportTaskServiceService, guard(TransportTaskServiceService, handlers, authorize), {
      expendable: { reportFeedback: "payload", reportAction: "payload" },
    }),
    implement(TaskAdminServiceService, guard(TaskAdminServiceService, handlers, authorize)),
  ]
  return { context, authorize, services }
})

/** The handlers of the two services, for gRPC and the JSON gateway alike. */
export class Api extends Context.Service<Api, Effect.Success<typeof make>>()("nl-task/Api") {
  static readonly layer = Layer.effect(Api, make)
}
