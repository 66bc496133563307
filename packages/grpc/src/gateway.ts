import { limits } from "@nl-task/contracts"
import { Effect, FiberSet, Function, Result, type Scope, Stream } from "effect"
import { collect } from "./collect.ts"
import { decodeJson, parseJson } from "./decode.ts"
import { Intake, isLarge, overloaded, type Room, withRoom } from "./intake.ts"
import { describeMethod, jsonCodecOf } from "./registry.ts"
import { type Code, type RpcError, rpcError, toJsonStatus } from "./rpc-error.ts"
import { type Call, errorOf, type Method, type Service } from "./service.ts"

export { parseJson }

/** As google/rpc/code.proto maps them. */
const httpStatus: Partial<Record<Code, number>> = {
  INVALID_ARGUMENT: 400,
  FAILED_PRECONDITION: 400,
  UNAUTHENTICATED: 401,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  ABORTED: 409,
  RESOURCE_EXHAUSTED: 429,
  UNAVAILABLE: 503,
}

export const errorResponse = (error: RpcError): Response =>
  Response.json(toJsonStatus(error), {
    status:
      error.reason === "UNKNOWN_CALL"
        ? 404
        : error.reason === "MESSAGE_TOO_LARGE"
          ? 413
          : (httpStatus[error.code] ?? 500),
    headers: error.retryAfterMs === undefined ? {} : { "retry-after": String(Math.ceil(error.retryAfterMs / 1000)) },
  })

export const callOfRequest = (request: Pick<Request, "headers">): Call => ({
  header: (name) => request.headers.get(name) ?? undefined,
})

const { messageBytes } = limits
const tooLarge = () => rpcError("MESSAGE_TOO_LARGE", `The body is larger than ${messageBytes} bytes`)
const cutOff = () => rpcError("MALFORMED_REQUEST", "The body did not arrive whole")

/** Takes room as the chunks arrive, and keeps nothing once it has refused them. */
const readChunks = async (request: Request, room: Room): Promise<Result.Result<Uint8Array, RpcError>> => {
  using taken = new DisposableStack()
  let refusal = tooLarge
  const bytes = await collect(request.body, (size, added) => {
    if (size > messageBytes) return false
    if (!isLarge(size)) return true
    const free = room.take(added)
    if (free) taken.defer(free)
    else refusal = overloaded
    return free !== undefined
  })
  return bytes ? Result.succeed(bytes) : Result.fail(refusal())
}

/** The body of a request, within the limit of a message. */
export const readBody = (request: Request): Effect.Effect<Uint8Array, RpcError> => {
  const length = request.headers.get("content-length")
  if (Number(length) > messageBytes) return Effect.fail(tooLarge())
  if (length !== null) return withRoom(Number(length), Effect.tryPromise({ try: () => request.bytes(), catch: cutOff }))
  return Intake.use((room) =>
    Effect.flatMap(Effect.tryPromise({ try: () => readChunks(request, room), catch: cutOff }), Effect.fromResult),
  )
}

const lineOf = (json: unknown) => Buffer.from(`${JSON.stringify(json)}\n`)

const codecOf = Function.memoize((method: Method) => {
  const { input, output } = describeMethod(method.definition.path)
  const { toJSON } = jsonCodecOf(output)
  const decode = (body: Uint8Array) => Result.flatMap(parseJson(body), (json) => decodeJson(method, input, json))
  // Many streams may be given the very same message.
  return { decode, toJSON, toLine: Function.memoize((message: object) => lineOf(toJSON(message))) }
})

/**
 * Serves each method as `POST /<service>/<method>` in proto3 JSON. A stream is answered in JSON Lines, of which
 * the last is `{"error":…}` if it fails. Streams end when the scope closes.
 */
export const makeGateway = Effect.fnUntraced(function* (
  services: ReadonlyArray<Service>,
): Effect.fn.Return<(request: Request, path: string) => Effect.Effect<Response>, never, Scope.Scope> {
  const methods = new Map(services.flat().map((method) => [method.definition.path, method]))
  const runStream = yield* FiberSet.makeRuntime()

  const streamResponse = (request: Request, messages: Stream.Stream<Buffer, RpcError>) => {
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>()
    const writer = writable.getWriter()
    const write = (lines: ReadonlyArray<Buffer>) => writer.write(Buffer.concat(lines))
    const fiber = runStream(
      Stream.runForEachArray(messages, (lines) => Effect.ignore(Effect.tryPromise(() => write(lines)))).pipe(
        // Neither is awaited: a reader that has stalled must not hold up a shutdown.
        Effect.onError((cause) =>
          Effect.map(errorOf(cause), (error) => void write([lineOf({ error: toJsonStatus(error) })]).catch(() => {})),
        ),
        Effect.ensuring(Effect.sync(() => void writer.close().catch(() => {}))),
        Effect.ignoreCause,
      ),
    )
    request.signal.addEventListener("abort", () => fiber.interruptUnsafe())
    return new Response(readable, { headers: { "content-type": "application/x-ndjson", "cache-control": "no-store" } })
  }

  const answer = (request: Request, method: Method) => {
    const { decode, toJSON, toLine } = codecOf(method)
    const respond = (message: unknown) =>
      method.definition.responseStream
        ? Effect.sync(() => streamResponse(request, Stream.map(method.stream(message, callOfRequest(request)), toLine)))
        : Effect.map(method.unary(message, callOfRequest(request)), (response) => Response.json(toJSON(response)))
    return readBody(request).pipe(
      Effect.flatMap((body) =>
        withRoom(
          body.length,
          Effect.flatMap(
            Effect.suspend(() => Effect.fromResult(decode(body))),
            respond,
          ),
        ),
      ),
      Effect.catchCause((cause) => Effect.map(errorOf(cause), errorResponse)),
    )
  }

  return (request, path) => {
    const method = request.method === "POST" ? methods.get(path) : undefined
    if (method) return answer(request, method)
    const message = `Nothing answers ${request.method} at this path. Calls are POST /nl.task.v1.<Service>/<Call>, in exact letter case`
    return Effect.succeed(errorResponse(rpcError("UNKNOWN_CALL", message)))
  }
})
