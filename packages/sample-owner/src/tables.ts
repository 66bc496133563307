import { type Database, query, type SqlError } from "@nl-task/sql"
import { Effect } from "effect"
import { type Generated, type Kysely, sql } from "kysely"

export interface Order {
  readonly bizId: string
  readonly pallet: string
  readonly status: "OPEN" | "DONE" | "CANCELLED"
  readonly origin: string
  /** As first planned. The pallet's own row says where it ended up. */
  readonly destination: string
  /** The latest leg that has told where the pallet is; 0 before any has. */
  readonly locatedByLeg: number
}

/** The tables that both owners have. */
export interface SharedTables {
  /** Where the owner's orders may end. */
  points: { code: string; blocked: 0 | 1 }
  /** `point` is null while nobody knows where the pallet is. */
  pallets: { code: string; point: string | null }
  orders: Order
  /** Has no unique key on the event, so that a double booking would show. */
  journal: { id: Generated<number>; eventId: string; bizId: string; point: string | null }
}

export const run = <A>(builder: { execute(): Promise<A> }): Effect.Effect<A, SqlError> => query(() => builder.execute())

export const first = <A>(builder: { execute(): Promise<Array<A>> }): Effect.Effect<A | undefined, SqlError> =>
  Effect.map(run(builder), (rows) => rows[0])

/** Kysely's types cannot see that an owner's tables include the shared ones. */
export const shared = <Tables extends SharedTables>(db: Kysely<Tables>) => db as unknown as Kysely<SharedTables>

const sharedDdl = (serial: string) => [
  "create table if not exists points (code text primary key, blocked integer not null)",
  "create table if not exists pallets (code text primary key, point text)",
  "create index if not exists pallets_by_point on pallets (point)",
  `create table if not exists orders ("bizId" text primary key, pallet text not null, status text not null,
    origin text not null, destination text not null, "locatedByLeg" integer not null)`,
  "create unique index if not exists one_open_order on orders (pallet) where status = 'OPEN'",
  `create table if not exists journal (id ${serial} primary key, "eventId" text not null, "bizId" text not null, point text)`,
]

export const createTables = <Tables>({ db, kind }: Database<Tables>, ownDdl: ReadonlyArray<string>) =>
  Effect.forEach([...sharedDdl(kind === "postgres" ? "bigserial" : "integer"), ...ownDdl], (ddl) =>
    query(() => sql.raw(ddl).execute(db)),
  )
