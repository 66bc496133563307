import { Task } from "@nl-task/contracts"
import { Effect, Result, Schema } from "effect"
import type { CallFailure } from "../call-failure.ts"
import type { ExternalSystem } from "../config/external-system.ts"
import { orderStates } from "../config/mapping.ts"
import type { Driver } from "./dispatcher.ts"
import { describeReply, endpointOf, isSuccess, type Reply, unclearReply } from "./endpoint.ts"
import { detailFields, toDetails } from "./order-details.ts"

const decodeOrder = Schema.decodeUnknownResult(
  Schema.fromJsonString(Schema.Struct({ state: Schema.Literals(orderStates), ...detailFields })),
)

const accepted = Effect.succeed({ outcome: "accepted" } as const)

/** Any 2xx is an acceptance, and a status that `outcomeOf` does not name leaves the outcome unknown. */
const byStatus =
  <const Outcome>(outcomeOf: (status: number) => Outcome | undefined) =>
  (reply: Reply) =>
    Effect.suspend((): Effect.Effect<{ outcome: Outcome | "accepted"; message?: string }, CallFailure> => {
      if (isSuccess(reply)) return accepted
      const outcome = outcomeOf(reply.status)
      return outcome ? Effect.succeed({ outcome, message: describeReply(reply) }) : unclearReply(reply)
    })

const isClientError = (status: number) => status >= 400 && status < 500

const readDispatch = byStatus((status) =>
  status === 409 ? "accepted" : status === 429 ? "busy" : isClientError(status) ? "rejected" : undefined,
)
const readCancel = byStatus((status) => (status === 409 ? "refused" : status === 404 ? "unknown-order" : undefined))
const readRedirect = byStatus((status) => (isClientError(status) && status !== 429 ? "refused" : undefined))

const readOrder = (reply: Reply): ReturnType<Driver["ask"]> => {
  if (reply.status === 404) return Effect.succeed({ state: "UNKNOWN_ORDER" })
  if (!isSuccess(reply)) return unclearReply(reply)
  return Result.match(decodeOrder(reply.body), {
    onSuccess: (order) => Effect.succeed({ state: order.state, ...toDetails(order, reply.body, reply.hide) }),
    onFailure: (error) => unclearReply(reply, error.message),
  })
}

/** nl-task's own protocol, for a system that reports through ReportFeedback and ReportAction. */
export const plainDriver = (system: ExternalSystem): Driver => {
  const send = endpointOf(system)
  const post = (path: string, callId: string, body: unknown) =>
    send({ method: "POST", path, headers: { "idempotency-key": callId }, body: JSON.stringify(body) })
  const ask = (orderName: string) =>
    Effect.flatMap(send({ method: "GET", path: `/tasks/${orderName}`, isQuestion: true }), readOrder)

  return {
    abilities: {
      canAsk: system.query !== "none",
      canRedirect: system["can-redirect"] ?? false,
      remembersOrders: system["remembers-orders"],
      cancelIsFinal: system["cancel-reply"] === "final",
      needsRelease: false,
    },
    dispatch: ({ task, callId }) => Effect.flatMap(post("/tasks", callId, Task.toJSON(task)), readDispatch),
    ask: ({ task }) => ask(task.orderName),
    cancel: ({ task, callId }) =>
      Effect.flatMap(post(`/tasks/${task.orderName}/cancel`, callId, { reason: task.reason }), readCancel),
    redirect: ({ task, callId }) =>
      Effect.flatMap(
        post(`/tasks/${task.orderName}/destination`, callId, { endPointCode: task.requestedEndPointCode }),
        readRedirect,
      ),
    // A vehicle that was told to wait asks again.
    release: () => Effect.void,
  }
}
