import type { MethodDefinition } from "@grpc/grpc-js"
import { Cause, Effect, type Stream } from "effect"
import { type RpcError, rpcError } from "./rpc-error.ts"
import { traced } from "./trace.ts"

/** A generated service definition, such as `TransportTaskServiceService`. */
// oxlint-disable-next-line typescript/no-explicit-any -- a method both takes and gives its messages
export type Definition = Readonly<Record<string, MethodDefinition<any, any>>>
export type RequestOf<M extends Definition[string]> = ReturnType<M["requestDeserialize"]>
export type ResponseOf<M extends Definition[string]> = ReturnType<M["responseDeserialize"]>
export type ReplyOf<M extends Definition[string]> = M["responseStream"] extends true
  ? Stream.Stream<ResponseOf<M>, RpcError>
  : Effect.Effect<ResponseOf<M>, RpcError>

/** What a handler may know of a call, whether it came by gRPC or as JSON. */
export interface Call {
  header(name: string): string | undefined
}

export type Handlers<D extends Definition, C = Call> = {
  readonly [K in keyof D]: (request: RequestOf<D[K]>, call: C) => ReplyOf<D[K]>
}

export interface Method {
  readonly definition: MethodDefinition<unknown, unknown>
  /** A Struct field that is replaced by a note, rather than failing the request, when it cannot be decoded. */
  readonly expendable: string | undefined
  readonly unary: (request: unknown, call: Call) => Effect.Effect<unknown, RpcError>
  readonly stream: (request: unknown, call: Call) => Stream.Stream<object, RpcError>
}

/** The methods of one service, ready for `serveGrpc` and `makeGateway`. */
export type Service = ReadonlyArray<Method>

export const implement = <D extends Definition>(
  definition: D,
  handlers: Handlers<D>,
  options: { readonly expendable?: { readonly [K in keyof D]?: keyof RequestOf<D[K]> & string } } = {},
): Service =>
  Object.entries(definition).map(([name, method]) => {
    const handler = handlers[name] as Method["unary"] & Method["stream"]
    return {
      definition: method,
      expendable: options.expendable?.[name],
      unary: (request, call) =>
        traced(
          Effect.suspend(() => handler(request, call)),
          method.path.slice(1),
          { traceparent: call.header("traceparent"), kind: "server" },
        ),
      stream: handler,
    }
  })

/** What the caller is told. A defect is logged, and its text stays on the server. */
export const errorOf = (cause: Cause.Cause<RpcError>): Effect.Effect<RpcError> => {
  const failure = cause.reasons.find(Cause.isFailReason)
  if (failure) return Effect.succeed(failure.error)
  if (Cause.hasInterruptsOnly(cause)) return Effect.succeed(shuttingDown())
  return Effect.as(
    Effect.logError("A call died", cause),
    rpcError("INTERNAL", "Unexpected failure; see the server's log"),
  )
}

export const shuttingDown = (): RpcError =>
  rpcError("SHUTTING_DOWN", "The server is shutting down; call again", { retryAfterMs: 200 })
