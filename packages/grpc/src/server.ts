import * as grpc from "@grpc/grpc-js"
import { limits } from "@nl-task/contracts"
import { ServerReflectionAlphaService, ServerReflectionService } from "@nl-task/contracts/standard"
import { type Cause, Effect, FiberSet, Function, identity, type Scope, Stream } from "effect"
import { ListenError, type ServerTls, withPort } from "./address.ts"
import { decodeBinary } from "./decode.ts"
import { health } from "./health.ts"
import { Intake, takeRoomOnArrival, withRoom } from "./intake.ts"
import { reflection } from "./reflection.ts"
import { type RpcError, toGrpcStatus } from "./rpc-error.ts"
import { type Call, errorOf, type Method, type Service } from "./service.ts"

export interface GrpcServerOptions {
  /** "host:port". Port 0 takes a free one. */
  readonly listen: string
  readonly tls?: ServerTls | undefined
  readonly services: ReadonlyArray<Service>
  /** What the health service answers. */
  readonly ready?: Effect.Effect<boolean> | undefined
}

/** How long a shutdown waits for the calls in flight. */
const drainMs = 15_000

const credentials = (tls: ServerTls | undefined) =>
  tls
    ? grpc.ServerCredentials.createSsl(
        tls.clientCa === undefined ? null : Buffer.from(tls.clientCa),
        [{ cert_chain: Buffer.from(tls.cert), private_key: Buffer.from(tls.key) }],
        tls.clientCa !== undefined,
      )
    : grpc.ServerCredentials.createInsecure()

const callOf = (metadata: grpc.Metadata): Call => ({ header: (name) => metadata.get(name)[0]?.toString() })

const failing = (send: (status: grpc.StatusObject) => void) => (cause: Cause.Cause<RpcError>) =>
  Effect.map(errorOf(cause), (error) => send(toGrpcStatus(error)))

const answerUnary = (method: Method, call: grpc.ServerUnaryCall<Buffer, unknown>, send: grpc.sendUnaryData<unknown>) =>
  withRoom(
    call.request.length,
    Effect.suspend(() => Effect.fromResult(decodeBinary(method, call.request))).pipe(
      Effect.flatMap((request) => method.unary(request, callOf(call.metadata))),
    ),
  ).pipe(
    Effect.matchCauseEffect({
      onSuccess: (response) => Effect.sync(() => send(null, response)),
      onFailure: failing(send),
    }),
  )

const answerStream = (method: Method, call: grpc.ServerWritableStream<Buffer, unknown>) =>
  Effect.fromResult(decodeBinary(method, call.request)).pipe(
    Effect.flatMap((request) =>
      Stream.runForEach(method.stream(request, callOf(call.metadata)), (response) =>
        call.write(response)
          ? Effect.void
          : Effect.callback<void>((resume) => void call.once("drain", () => resume(Effect.void))),
      ),
    ),
    Effect.andThen(Effect.sync(() => call.end())),
    Effect.onError(failing((status) => call.emit("error", status))),
    Effect.ignoreCause,
  )

/** Serves until the scope closes, with health and reflection, and gives the address that it took. */
export const serveGrpc = Effect.fnUntraced(function* (
  options: GrpcServerOptions,
): Effect.fn.Return<string, ListenError, Scope.Scope> {
  const interceptors = [takeRoomOnArrival(yield* Intake)]
  const server = yield* Effect.acquireRelease(
    Effect.sync(
      () =>
        new grpc.Server({
          "grpc.max_receive_message_length": limits.messageBytes,
          "grpc.enable_channelz": 0,
          interceptors,
        }),
    ),
    (running) =>
      Effect.callback<void>((resume) => running.tryShutdown(() => resume(Effect.void))).pipe(
        Effect.timeoutOrElse({ duration: drainMs, orElse: () => Effect.sync(() => running.forceShutdown()) }),
      ),
  )
  // Made after the server and so closed before it: an open stream would hold up the shutdown.
  const runStream = yield* FiberSet.makeRuntime()
  const run = Effect.runForkWith(yield* Effect.context())

  const names = [...new Set(options.services.flat().map(({ definition }) => definition.path.split("/")[1] ?? ""))]
  for (const method of [...options.services.flat(), ...health(names, options.ready ?? Effect.succeed(true))]) {
    const handler = method.definition.responseStream
      ? (call: grpc.ServerWritableStream<Buffer, unknown>) => {
          const fiber = runStream(answerStream(method, call))
          call.once("cancelled", () => fiber.interruptUnsafe())
        }
      : (call: grpc.ServerUnaryCall<Buffer, unknown>, send: grpc.sendUnaryData<unknown>) =>
          void run(answerUnary(method, call, send))
    // Many streams may be given the very same message.
    const { responseStream, responseSerialize: serialize } = method.definition
    const responseSerialize = responseStream ? Function.memoize<object, Buffer>(serialize) : serialize
    // Requests are decoded in the handler, since grpc-js would answer a malformed one with INTERNAL.
    server.addService(
      { call: { ...method.definition, requestDeserialize: identity, responseSerialize } },
      { call: handler },
    )
  }
  const listed = [...names, "grpc.health.v1.Health", "grpc.reflection.v1.ServerReflection"]
  server.addService(ServerReflectionService, reflection(listed))
  server.addService(ServerReflectionAlphaService, reflection(listed))

  const port = yield* Effect.callback<number, ListenError>((resume) =>
    server.bindAsync(options.listen, credentials(options.tls), (error, bound) =>
      resume(
        error
          ? Effect.fail(new ListenError({ message: `Cannot listen for gRPC on ${options.listen}: ${error.message}` }))
          : Effect.succeed(bound),
      ),
    ),
  )
  return withPort(options.listen, port)
})
