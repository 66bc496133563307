import { transact } from "@nl-task/execute"
import { errorOf, errorResponse, parseJson, readBody, RpcError, rpcError } from "@nl-task/grpc"
import { type Database, query } from "@nl-task/sql"
import { Effect, Ref, Schema } from "effect"
import { type Kysely, sql } from "kysely"
import { setPoints, sharedBooks } from "./books.ts"
import { type Business, type Route, route } from "./business.ts"
import { first, shared, type SharedTables } from "./tables.ts"

const routesOf = <Tables extends SharedTables>(business: Business<Tables>): Record<string, Route<Tables>> => ({
  "/points": (body, tx) => setPoints(body, shared(tx)),
  ...business.routes,
})

/** Gives a database without points the business's sample. */
export const seed = <Tables extends SharedTables>(business: Business<Tables>, db: Kysely<Tables>) =>
  transact(
    db,
    Effect.fnUntraced(function* (tx) {
      if (yield* first(shared(tx).selectFrom("points").select("code").limit(1))) return
      const routes = routesOf(business)
      for (const [path, body] of Object.entries(business.sample)) yield* routes[path]?.(body, tx) ?? Effect.void
    }),
  )

/** The owner's own API. `failing` is the switch of its handler fault. */
export const makeApi = <Tables extends SharedTables>(
  business: Business<Tables>,
  { db, kind }: Database<Tables>,
  failing: Ref.Ref<boolean>,
) => {
  const routes = new Map(Object.entries(routesOf(business)))
  routes.set(
    "/fault",
    route(Schema.Struct({ failing: Schema.Boolean }), (body) => Effect.as(Ref.set(failing, body.failing), body)),
  )

  const books = transact(
    db,
    Effect.fnUntraced(function* (tx) {
      // All tables as of one moment, which SQLite gives anyway.
      if (kind === "postgres") yield* query(() => sql`set transaction isolation level repeatable read`.execute(tx))
      return { ...(yield* business.books(tx)), ...(yield* sharedBooks(shared(tx))) }
    }),
  )

  const answer = Effect.fnUntraced(function* (request: Request, path: string) {
    if (request.method === "GET" && path === "/books") return yield* books
    const post = request.method === "POST" && routes.get(path)
    if (!post) return yield* rpcError("UNKNOWN_CALL", `There are GET /books and POST ${[...routes.keys()].join(", ")}`)
    const body = yield* Effect.fromResult(parseJson(yield* readBody(request)))
    return yield* transact(db, (tx) => post(body, tx))
  })

  return (request: Request, path: string): Effect.Effect<Response> =>
    answer(request, path).pipe(
      Effect.map((reply) => Response.json(reply)),
      Effect.mapError((error) => (error instanceof RpcError ? error : rpcError("STORE_UNAVAILABLE", error.message))),
      Effect.catchCause((cause) => Effect.map(errorOf(cause), errorResponse)),
    )
}
