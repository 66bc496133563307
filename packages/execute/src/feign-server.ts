import * as http from "node:http"
import * as https from "node:https"
import type { AddressInfo } from "node:net"
import { splitAddress, withPort } from "@nl-task/grpc"
import { Effect, Predicate, Record, type Scope } from "effect"
import { describe, StartError } from "./errors.ts"
import { drainMs } from "./executor.ts"
import type { FeignEndpoint, FeignRequest } from "./feign.ts"
import type { Listener } from "./options.ts"

/** Longer than clients keep an idle connection, so that none is closed under a request that is on its way. */
const keepAliveTimeout = 75_000

const createServer = (tls: Listener["tls"], listener: http.RequestListener): http.Server =>
  tls
    ? https.createServer(
        { keepAliveTimeout, cert: tls.cert, key: tls.key, ca: tls.clientCa, requestCert: tls.clientCa !== undefined },
        listener,
      )
    : http.createServer({ keepAliveTimeout }, listener)

const requestOf = (request: http.IncomingMessage): FeignRequest => ({
  method: request.method ?? "",
  headers: new Headers(Record.filter(request.headers, Predicate.isString)),
  // A body that is too large is left unread, and its connection must live to carry the refusal.
  body: { [Symbol.asyncIterator]: () => request.iterator({ destroyOnReturn: false }) },
})

const drain = (server: http.Server) =>
  Effect.callback<void>((resume) => void server.close(() => resume(Effect.void))).pipe(
    Effect.timeoutOrElse({ duration: drainMs, orElse: () => Effect.sync(() => server.closeAllConnections()) }),
  )

/** Serves the endpoint until the scope closes, and gives the address that it took. */
export const serveFeign = Effect.fnUntraced(function* (
  { listen, tls }: Listener,
  endpoint: FeignEndpoint,
): Effect.fn.Return<string, StartError, Scope.Scope> {
  const run = Effect.runForkWith(yield* Effect.context())
  const cannotListen = (thrown: unknown) => new StartError({ message: `feign on ${listen}: ${describe(thrown)}` })

  const answer = (request: http.IncomingMessage, response: http.ServerResponse) =>
    Effect.map(endpoint(requestOf(request)), ({ status, json }) => {
      const isLast = !server.listening || status === 413
      response.writeHead(status, { "content-type": "application/json", ...(isLast && { connection: "close" }) })
      response.end(json)
    })

  const server: http.Server = yield* Effect.acquireRelease(
    Effect.try({ try: () => createServer(tls, (...exchange) => void run(answer(...exchange))), catch: cannotListen }),
    drain,
  )
  yield* Effect.callback<void, StartError>((resume) => {
    server.on("error", (error) => resume(Effect.fail(cannotListen(error))))
    server.listen(splitAddress(listen), () => resume(Effect.void))
  })
  return withPort(listen, (server.address() as AddressInfo).port)
})
