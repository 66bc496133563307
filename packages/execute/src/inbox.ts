import { type RpcError, rpcError } from "@nl-task/grpc"
import { Effect } from "effect"
import { type Kysely, sql, type Transaction } from "kysely"
import { StartError } from "./errors.ts"
import { type DatabaseError, statement, transact } from "./transaction.ts"

export type Dialect = "postgres" | "sqlite" | "mysql"

const table = (id: string, time: string, engine = "") => `create table if not exists nl_task_inbox (
  task_id ${id} not null primary key,
  event_id varchar(40) not null,
  handled_at ${time} not null default current_timestamp
)${engine}`

/** The same as the files in ../sql. */
export const inboxDdl: Readonly<Record<Dialect, string>> = {
  postgres: table("bigint", "timestamptz"),
  sqlite: table("integer", "text"),
  mysql: table("bigint", "datetime", " engine = InnoDB"),
}

/** Kysely does not name its dialect, but each one quotes a name and marks a parameter in its own way. */
const dialects: Readonly<Record<string, Dialect>> = { '"a" $1': "postgres", '"a" ?': "sqlite", "`a` ?": "mysql" }

export interface Inbox<Tables> {
  /** Runs `work` in a transaction. */
  readonly always: <A, E>(work: (tx: Transaction<Tables>) => Effect.Effect<A, E>) => Effect.Effect<A, E | DatabaseError>
  /** Runs `work` in a transaction, unless one has committed for this event. Refuses the task's other event. */
  readonly once: <E>(
    event: { readonly taskId: string; readonly eventId: string },
    work: (tx: Transaction<Tables>) => Effect.Effect<unknown, E>,
  ) => Effect.Effect<void, E | RpcError | DatabaseError>
}

/** Looks before it creates, for a user who may not create tables, and again after, for a replica that was faster. */
const ensureTable = <Tables>(db: Kysely<Tables>, dialect: Dialect) => {
  const look = statement(() => sql`select task_id, event_id from nl_task_inbox where 1 = 0`.execute(db))
  const create = statement(() => sql.raw(inboxDdl[dialect]).execute(db))
  return look.pipe(
    Effect.catch(() => Effect.catch(create, (refusal) => Effect.mapError(look, () => refusal))),
    Effect.mapError(
      ({ message }) =>
        new StartError({
          message: `db: the table nl_task_inbox can be neither read nor created (${message}). Its definition is sql/inbox.${dialect}.sql in @nl-task/execute`,
        }),
    ),
  )
}

/** The statements are plain SQL, with one-word results, so that no plugin of the owner's renames anything. */
export const openInbox = Effect.fnUntraced(function* <Tables>(
  db: Kysely<Tables>,
): Effect.fn.Return<Inbox<Tables>, StartError> {
  const dialect = dialects[sql`${sql.id("a")} ${1}`.compile(db).sql]
  if (!dialect) return yield* new StartError({ message: "db: the inbox needs PostgreSQL, SQLite or MySQL" })
  yield* ensureTable(db, dialect)

  /** Waits while another transaction holds the key. */
  const insert = (taskId: string, eventId: string) =>
    dialect === "mysql"
      ? sql`insert ignore into nl_task_inbox (task_id, event_id) values (${taskId}, ${eventId})`
      : sql`insert into nl_task_inbox (task_id, event_id) values (${taskId}, ${eventId}) on conflict (task_id) do nothing`

  // If a handler has swallowed an SQL error, PostgreSQL answers COMMIT by rolling back, and calls that success.
  const checkAlive = (tx: Transaction<Tables>) =>
    dialect === "postgres" ? statement(() => sql`select 1`.execute(tx)) : Effect.void

  const always: Inbox<Tables>["always"] = (work) => transact(db, (tx) => Effect.tap(work(tx), checkAlive(tx)))

  const checkBooked = Effect.fnUntraced(function* (tx: Transaction<Tables>, taskId: string, eventId: string) {
    const { rows } = yield* statement(() =>
      sql<{ booked: string }>`select event_id as booked from nl_task_inbox where task_id = ${taskId}`.execute(tx),
    )
    const booked = rows[0]?.booked
    if (booked !== eventId) return yield* rpcError("WRONG_EVENT", `${booked} is booked, so ${eventId} cannot be`)
  })

  return {
    always,
    once: ({ taskId, eventId }, work) =>
      always(
        Effect.fnUntraced(function* (tx) {
          const { numAffectedRows } = yield* statement(() => insert(taskId, eventId).execute(tx))
          if (Number(numAffectedRows) === 1) yield* work(tx)
          else yield* checkBooked(tx, taskId, eventId)
        }),
      ),
  }
})
