import { unescape } from "node:querystring"
import { bundleInChild, makeConsole } from "@nl-task/console"
import { limits } from "@nl-task/contracts"
import {
  callOfRequest,
  errorOf,
  errorResponse,
  isForeignPage,
  ListenError,
  makeGateway,
  splitAddress,
  traced,
  withPort,
} from "@nl-task/grpc"
import { Effect, Scope } from "effect"
import { scrape } from "../observability/scrape.ts"
import { overseers } from "./access.ts"
import { type ApiError, toRpcError } from "./errors.ts"
import { overview } from "./overview.ts"
import { Api } from "./services.ts"
import { foreignPage, makeWebhooks } from "./webhook.ts"

/** How long a shutdown waits for the requests in flight. */
const drainMs = 15_000

const webhookPath = /^\/webhooks\/([^/]*)(.*)$/s

const answering = (response: Effect.Effect<Response, ApiError>) =>
  Effect.catchCause(Effect.mapError(response, toRpcError), (cause) => Effect.map(errorOf(cause), errorResponse))

/** Serves the JSON gateway, webhooks, health, metrics and the console until the scope closes. Gives its address. */
export const serveHttp = Effect.gen(function* () {
  const { context, authorize, services } = yield* Api
  const { listen, tls } = context.settings.http
  const guarded = Object.keys(context.settings.tokens).length > 0
  const streams = yield* Scope.fork(yield* Effect.scope)
  const gateway = yield* Scope.provide(makeGateway(services), streams)
  const webhook = yield* makeWebhooks
  const consoleFile = yield* Scope.provide(makeConsole(bundleInChild), streams)

  // Anyone may ask, so the cause goes to the log and not into the reply.
  const health = Effect.map(context.engine.trouble, (trouble) =>
    Response.json({ status: trouble ? "NOT_SERVING" : "SERVING" }, { status: trouble ? 503 : 200 }),
  )

  const metrics = Effect.fnUntraced(function* (request: Request) {
    const caller = yield* Effect.fromResult(authorize(callOfRequest(request), overseers))
    const text = yield* scrape(yield* Effect.option(overview(context, caller)), (yield* context.engine.trouble) === "")
    return new Response(text, { headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" } })
  })

  const route = (request: Request): Effect.Effect<Response> => {
    const { method, url } = request
    const path = url.slice(url.indexOf("/", "https://".length)).split("?", 1)[0] ?? ""
    if (path === "/healthz") return health
    if (method === "POST" && path.startsWith("/webhooks/")) {
      const [, system = "", rest = ""] = webhookPath.exec(unescape(path)) ?? []
      const traceparent = request.headers.get("traceparent") ?? undefined
      return answering(traced(webhook(request, system, rest), "webhook", { traceparent, kind: "server" }))
    }
    if (isForeignPage(request, { guarded })) return Effect.succeed(errorResponse(foreignPage()))
    if (path === "/metrics") return answering(metrics(request))
    return consoleFile(request, path) ?? gateway(request, path)
  }

  const run = Effect.runPromiseWith(yield* Effect.context())
  const { host, port } = splitAddress(listen)
  const server = yield* Effect.acquireRelease(
    Effect.try({
      try: () =>
        Bun.serve({
          hostname: host,
          port,
          tls: tls && {
            cert: tls.cert,
            key: tls.key,
            ca: tls.clientCa,
            requestCert: !!tls.clientCa,
            rejectUnauthorized: !!tls.clientCa,
          },
          development: false,
          // In seconds. Longer than any wait for an owner, and than a watcher's quiet spell.
          idleTimeout: 120,
          // Between the two limits, a body gets our own error rather than a bare 413.
          maxRequestBodySize: limits.messageBytes * 4,
          fetch: (request) => run(route(request)),
        }),
      catch: (error) => new ListenError({ message: `Cannot listen for HTTP on ${listen}: ${String(error)}` }),
    }),
    (running, exit) =>
      Scope.close(streams, exit).pipe(
        Effect.andThen(
          Effect.timeoutOption(
            Effect.promise(() => running.stop()),
            drainMs,
          ),
        ),
        Effect.andThen(Effect.promise(() => running.stop(true))),
      ),
  )
  return withPort(listen, server.port ?? port)
})
