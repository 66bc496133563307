import { limits, TaskCallback } from "@nl-task/contracts"
import { collect, errorOf, errorResponse, parseJson, type RpcError, rpcError, traced } from "@nl-task/grpc"
import { Effect, Predicate } from "effect"
import type { Guard } from "./access.ts"
import { isOutcome, readCallback } from "./callback.ts"
import type { Execute } from "./executor.ts"
import type { Answer, Callback } from "./handler.ts"

/** The part of a web `Request` that is read, which a request of node:http can give cheaply too. */
export interface FeignRequest extends Pick<Request, "method" | "headers"> {
  readonly body: AsyncIterable<Uint8Array> | null
}

export interface FeignReply {
  readonly status: number
  readonly json: string
}

export type FeignEndpoint = (request: FeignRequest) => Effect.Effect<FeignReply>

const tooLarge = () => rpcError("MESSAGE_TOO_LARGE", `The body is larger than ${limits.messageBytes} bytes`)

const readMessage = Effect.fnUntraced(function* ({ headers, body }: FeignRequest) {
  if (Number(headers.get("content-length")) > limits.messageBytes) return yield* tooLarge()
  const bytes = yield* Effect.tryPromise({
    try: () => collect(body, (size) => size <= limits.messageBytes),
    catch: () => rpcError("MALFORMED_REQUEST", "The body did not arrive whole"),
  })
  if (!bytes) return yield* tooLarge()
  const json = yield* Effect.fromResult(parseJson(bytes))
  if (!Predicate.isObject(json)) return yield* rpcError("MALFORMED_REQUEST", "The body must be a JSON object")
  // Unknown fields are let through, so that nl-task can be upgraded before its owners.
  const eventType = typeof json["eventType"] === "string" ? `EVENT_TYPE_${json["eventType"]}` : undefined
  return yield* Effect.try({
    try: () => TaskCallback.fromJSON({ ...json, eventType }),
    catch: () => rpcError("MALFORMED_REQUEST", "The body is not a callback"),
  })
})

const dataOf = (callback: Callback, answer: Answer) => {
  if (isOutcome(callback) || callback.eventType === "PICKED") return true
  return typeof answer === "string"
    ? { decision: answer.toUpperCase() }
    : { decision: "REDIRECT", pointCode: answer.redirect }
}

const success = (data: unknown): FeignReply => ({ status: 200, json: JSON.stringify({ code: 0, msg: "", data }) })

const failure = (status: number, msg: string): FeignReply => ({
  status,
  json: JSON.stringify({ code: status, msg, data: null }),
})

const failureOf = (error: RpcError) => failure(errorResponse(error).status, `${error.reason}: ${error.message}`)

export const feignEndpoint = (owner: string, guard: Guard, execute: Execute): FeignEndpoint => {
  const answer = Effect.fnUntraced(function* (request: FeignRequest, traceparent: string | undefined) {
    yield* guard.checkRequest(request)
    if (request.method !== "POST") return failure(405, "Callbacks are POST requests")
    const callback = yield* Effect.fromResult(readCallback(owner, yield* readMessage(request), traceparent))
    return success(dataOf(callback, yield* execute(callback)))
  })
  return (request) => {
    const traceparent = request.headers.get("traceparent") ?? undefined
    return traced(answer(request, traceparent), "feign callback", { traceparent, kind: "server" }).pipe(
      Effect.catchCause((cause) => Effect.map(errorOf(cause), failureOf)),
    )
  }
}
