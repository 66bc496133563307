import { cleanText, EventType, type TaskCallback, TaskCommonServiceService } from "@nl-task/contracts"
import { HealthService } from "@nl-task/contracts/standard"
import { type Code, connect, type RpcError } from "@nl-task/grpc"
import { Effect, type Scope } from "effect"
import { CallFailure, hiding } from "../call-failure.ts"
import type { Owner } from "../config/settings.ts"
import { allow, toAnswer } from "./answer.ts"
import type { Channel } from "./callback-transport.ts"

/** The codes that grpc-js makes up itself when no answer comes. */
const linkCodes: ReadonlySet<Code> = new Set(["UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED"])

const kindOf = ({ code, reason, message }: RpcError): CallFailure["kind"] => {
  if (reason !== undefined) return "refused"
  if (code === "UNAVAILABLE" && /^(No connection established|Name resolution failed)/.test(message)) return "unsent"
  return linkCodes.has(code) || message.startsWith("Received RST_STREAM") ? "unknown" : "refused"
}

const failureAt =
  (target: string, { token }: Owner) =>
  (error: RpcError) =>
    new CallFailure({
      kind: kindOf(error),
      message: cleanText(`${target}: ${error.reason ?? error.code}: ${hiding([token])(error.message)}`),
    })

const optionsOf = (target: string, { tls, token, timeout }: Owner) => ({ target, tls, token, timeoutMs: timeout })

/** Calls the owner's TaskCommonService. */
export const grpcChannel = Effect.fnUntraced(function* (
  target: string,
  owner: Owner,
): Effect.fn.Return<Channel, never, Scope.Scope> {
  const client = yield* connect(TaskCommonServiceService, optionsOf(target, owner))
  const toFailure = failureAt(target, owner)

  const tellPicked = (action: TaskCallback) =>
    Effect.matchEffect(client.doHandlePicked(action), {
      onSuccess: () => Effect.succeed(allow),
      onFailure: (error) => (error.code === "UNIMPLEMENTED" ? Effect.succeed(allow) : Effect.fail(toFailure(error))),
    })

  return {
    deliver: (callback) => {
      const handle = callback.eventType === EventType.FINISH ? client.doHandleFinished : client.doHandleCancelled
      return Effect.mapBoth(handle(callback), {
        onSuccess: () => ({ _tag: "Handled", eventId: callback.eventId }) as const,
        onFailure: toFailure,
      })
    },
    relay: (action) => {
      if (action.eventType === EventType.PICKED) return tellPicked(action)
      const ask = action.eventType === EventType.APPLY_ENTER ? client.doApplyEnter : client.doApplyLeave
      return ask(action).pipe(Effect.mapError(toFailure), Effect.flatMap(toAnswer))
    },
  }
})

/** A health check. An owner that has no health service shows by saying so that it is there. */
export const probeGrpc = (target: string, owner: Owner): Effect.Effect<void, string> =>
  connect(HealthService, optionsOf(target, owner)).pipe(
    Effect.flatMap((health) => health.check({ service: "" })),
    Effect.matchEffect({
      onSuccess: ({ status }) =>
        status === "SERVING" ? Effect.void : Effect.fail(`${target} says that it is ${status}. See the owner's log`),
      onFailure: (error) =>
        error.code === "UNIMPLEMENTED"
          ? Effect.void
          : Effect.fail(
              `${failureAt(target, owner)(error).message}. Start the owner, or check its target, token and tls`,
            ),
    }),
    Effect.scoped,
  )
