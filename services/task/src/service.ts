import { limits } from "@nl-task/contracts"
import { Intake, Room, serveGrpc } from "@nl-task/grpc"
import { Effect, Layer, References, Scope } from "effect"
import { serveHttp } from "./api/http-server.ts"
import { Api } from "./api/services.ts"
import { channelsLayer } from "./callback/channels.ts"
import { Settings } from "./config/settings.ts"
import { driversLayer } from "./dispatch/drivers.ts"
import { Engine } from "./engine/engine.ts"
import { telemetryLayer } from "./observability/telemetry.ts"
import { Store } from "./store/store.ts"
import { retentionLayer } from "./upkeep/retention.ts"

const listen = Effect.gen(function* () {
  const { context, services } = yield* Api
  // Both stop taking requests at once, and only then does the engine finish its calls.
  const servers = yield* Scope.fork(yield* Effect.scope, "parallel")
  const own = <A, E, R>(server: Effect.Effect<A, E, R>) =>
    Effect.flatMap(Scope.fork(servers), (scope) => Scope.provide(server, scope))
  const ready = Effect.map(context.engine.trouble, (trouble) => trouble === "")
  const grpc = yield* own(serveGrpc({ ...context.settings.grpc, services, ready }))
  const http = yield* own(serveHttp)
  // Scripts wait for this line, so no log level hides it.
  yield* Effect.log("ready").pipe(
    Effect.annotateLogs({ grpc, http }),
    Effect.provideService(References.MinimumLogLevel, "Info"),
  )
  yield* Effect.addFinalizer(() => Effect.log("stopping"))
})

/** The one place where the service's layers are wired. It runs until it is interrupted. */
export const serve = (settings: Settings["Service"]) =>
  Layer.effectDiscard(listen).pipe(
    Layer.provide([Api.layer, retentionLayer]),
    Layer.provide(Engine.layer),
    Layer.provide([Store.layer, driversLayer, channelsLayer]),
    Layer.provide(telemetryLayer),
    Layer.provide([Layer.succeed(Settings, settings), Layer.succeed(Intake, new Room(limits.largeRequestsBytes))]),
    Layer.launch,
  )
