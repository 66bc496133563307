import { BunRuntime, BunServices } from "@effect/platform-bun"
import { limits } from "@nl-task/contracts"
import { type Callback, makeGuard, type OwnerOptions, serveOwner } from "@nl-task/execute"
import { errorResponse, ListenError, splitAddress, withPort } from "@nl-task/grpc"
import { openDatabase } from "@nl-task/sql"
import { Cause, Effect, Exit, Logger, Ref, References } from "effect"
import { Command } from "effect/cli"
import type { Kysely } from "kysely"
import { version } from "../package.json"
import { makeApi, seed } from "./api.ts"
import { type Business, refusal, type Work } from "./business.ts"
import { type Flags, flagsOf, mqOf } from "./flags.ts"
import { createTables, type SharedTables } from "./tables.ts"

/** The fault strikes after the handler's writes, so that they have to be rolled back. */
const withFault = <Tables extends SharedTables>({ handler }: Business<Tables>, failing: Ref.Ref<boolean>) => {
  const faulty =
    <A>(step: (callback: Callback, tx: Kysely<Tables>) => Work<A>) =>
    (callback: Callback, tx: Kysely<Tables>) =>
      Effect.tap(step(callback, tx), () =>
        Ref.getUnsafe(failing) ? Effect.fail(refusal("The handler fault is switched on")) : Effect.void,
      )
  const { code, finished, cancelled, enter } = handler
  return { code, finished: faulty(finished), cancelled: faulty(cancelled), enter: faulty(enter) }
}

const serveHttp = (listen: string, fetch: (request: Request) => Promise<Response>) => {
  const { host: hostname, port } = splitAddress(listen)
  return Effect.acquireRelease(
    Effect.try({
      try: () => Bun.serve({ hostname, port, fetch, idleTimeout: 120, maxRequestBodySize: limits.messageBytes }),
      catch: (error) => new ListenError({ message: `Cannot listen for HTTP on ${listen}: ${String(error)}` }),
    }),
    (server) => Effect.promise(() => server.stop()),
  ).pipe(Effect.map((server) => withPort(listen, server.port ?? port)))
}

const serve = Effect.fnUntraced(function* <Tables extends SharedTables>(business: Business<Tables>, flags: Flags) {
  const { name } = business
  const { token } = flags
  const guard = yield* makeGuard(token, { "--grpc": flags.grpc, "--http": flags.http })
  const mq = yield* mqOf(flags)
  const database = yield* openDatabase<Tables>(flags.database)
  yield* createTables(database, business.ddl)
  if (!flags.empty) yield* seed(business, database.db)

  const failing = yield* Ref.make(false)
  // While Tables is generic, the compiler cannot tell that there is a transaction.
  const handlers = [withFault(business, failing)] as OwnerOptions<Tables>["handlers"]
  const owner = yield* serveOwner({ name, token, db: database.db, handlers, grpc: { listen: flags.grpc }, mq })

  const api = makeApi(business, database, failing)
  const feignPath = `/rpc-api/${name.toLowerCase()}/task-callback/handle`
  const run = Effect.runPromiseWith(yield* Effect.context())
  const http = yield* serveHttp(flags.http, (request) => {
    const { pathname } = new URL(request.url)
    if (pathname === feignPath) return owner.fetch(request)
    return guard.checkRequest(request).pipe(
      Effect.andThen(api(request, pathname)),
      Effect.catch((error) => Effect.succeed(errorResponse(error))),
      run,
    )
  })

  yield* Effect.annotateLogs(Effect.log("ready"), { grpc: owner.grpc, http, feign: `http://${http}${feignPath}` })
  return yield* Effect.never
}, Effect.scoped)

/** The whole program of a sample owner: flags, database, the three channels and its API. */
export const runOwner = <Tables extends SharedTables>(business: Business<Tables>): void =>
  Command.make(business.name.toLowerCase(), flagsOf(business), (flags) =>
    serve(business, flags).pipe(
      Effect.tapError(({ message }) => Effect.logError(message)),
      Effect.tapDefect(Effect.logError),
    ),
  ).pipe(
    Command.run({ version }),
    Effect.provide([BunServices.layer, Logger.layer([Logger.consoleJson])]),
    Effect.provideService(References.TracerEnabled, false),
    BunRuntime.runMain({
      disableErrorReporting: true,
      // A signal is the normal way to stop.
      teardown: (exit, end) => end(Exit.isSuccess(exit) || Cause.hasInterruptsOnly(exit.cause) ? 0 : 1),
    }),
  )
