import { serveGrpc } from "@nl-task/grpc"
import { Effect, Scope } from "effect"
import { makeGuard } from "./access.ts"
import { describe, StartError } from "./errors.ts"
import { makeExecutor } from "./executor.ts"
import { serveFeign } from "./feign-server.ts"
import { feignEndpoint } from "./feign.ts"
import { taskCommonService } from "./grpc.ts"
import { consume } from "./mq.ts"
import type { OwnerOptions } from "./options.ts"

export interface Owner {
  /** The "host:port" that each server took, if it was asked for. */
  readonly grpc: string | undefined
  readonly feign: string | undefined
  /** The feign endpoint, to mount in the owner's own server. Without a token, that server must listen on loopback. */
  readonly fetch: (request: Request) => Promise<Response>
}

/**
 * Serves the handlers on every channel that the options name, until the scope closes. Closing stops the channels
 * together, and waits for the callbacks in flight.
 */
export const serveOwner = Effect.fnUntraced(function* <Tables = never, R = never>(
  options: OwnerOptions<Tables, R>,
): Effect.fn.Return<Owner, StartError, R | Scope.Scope> {
  const { name, grpc, feign, mq } = options
  if (!name) return yield* new StartError({ message: "name: give the owner's name in nl-task's configuration" })
  const guard = yield* makeGuard(options.token, { "grpc.listen": grpc?.listen, "feign.listen": feign?.listen })
  const execute = yield* makeExecutor(options)
  const endpoint = feignEndpoint(name, guard, execute)
  const run = Effect.runPromiseWith(yield* Effect.context())

  const channels = yield* Scope.fork(yield* Effect.scope, "parallel")
  const serve = <A>(channel: Effect.Effect<A, unknown, Scope.Scope>) =>
    Effect.flatMap(Scope.fork(channels, "sequential"), (scope) => Scope.provide(channel, scope)).pipe(
      Effect.mapError((error) => new StartError({ message: describe(error) })),
    )

  const addresses = {
    grpc: grpc && (yield* serve(serveGrpc({ ...grpc, services: [taskCommonService(name, guard, execute)] }))),
    feign: feign && (yield* serve(serveFeign(feign, endpoint))),
  }
  if (mq) yield* serve(consume(name, mq, execute))

  return {
    ...addresses,
    fetch: async (request) => {
      const { status, json } = await run(endpoint(request))
      return new Response(json, { status, headers: { "content-type": "application/json" } })
    },
  }
})
