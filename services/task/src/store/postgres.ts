import { type Database, query } from "@nl-task/sql"
import { Effect, identity } from "effect"
import { type CompiledQuery, sql } from "kysely"
import type { Dialect, Locked } from "./dialect.ts"
import { columns, tableNames, type Tables, upsertSql, type Writes } from "./tables.ts"

type Pool = Extract<Database<Tables>, { kind: "postgres" }>["pool"]

/**
 * One round trip begins the transaction and takes the lock, which is the site's row.
 * - A replica that freezes while it holds the lock loses it by the server's time-out.
 * - Every statement of the writer is meant to walk an index. A plan made while the tables were empty would not.
 * - A server set up for speed must not acknowledge a commit that is not on disk.
 */
const begin = `begin isolation level read committed;
  select set_config('idle_in_transaction_session_timeout', '4s', true), set_config('enable_seqscan', 'off', true),
    set_config('enable_bitmapscan', 'off', true), set_config('enable_hashjoin', 'off', true),
    set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true),
    set_config('plan_cache_mode', 'force_generic_plan', true),
    case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', true) end;
  select * from site for update`

/**
 * The server's time-out does not run in the middle of a statement, so a replica that freezes or is cut off while it
 * sends or receives one would keep the lock for good. Whoever waits for the lock ends that session.
 */
const evict = `select pg_terminate_backend(pid) from pg_stat_activity
  where datname = current_database() and usename = current_user
    and wait_event_type = 'Client' and state_change < now() - interval '4s'
    and pid in (select pid from pg_locks where relation = 'site'::regclass and mode = 'RowShareLock')`
const evictEveryMs = 1000

/** All tables in one statement, with the rows of each as one JSON parameter. */
const writeStatement = (tables: ReadonlyArray<keyof Tables>) => {
  const upserts = tables.map((table, index) => {
    const source = `select ${columns[table].join(", ")} from json_populate_recordset(null::${table}, $${index + 1})`
    return `write_${table} as (${upsertSql(table, source)})`
  })
  return `with ${upserts.join(", ")} select`
}

export const postgresDialect = (pool: Pool): Dialect => {
  const names = new Map<string, string>()
  const prepared = (text: string, values: ReadonlyArray<unknown>) => {
    if (!names.has(text)) names.set(text, `nl_task_${Bun.hash(text).toString(36)}`)
    return { name: names.get(text), text, values: [...values] }
  }

  const lock = Effect.gen(function* () {
    let isClean = false
    const client = yield* Effect.acquireRelease(
      query(() => pool.connect()),
      // Closing the connection rolls back, also when the link hangs.
      (taken) => Effect.sync(() => taken.release(!isClean)),
    )
    const evicting = setInterval(() => pool.query(evict).catch(() => {}), evictEveryMs)
    const locking = client.query(begin) as unknown as Promise<Array<{ rows: Array<Tables["site"]> }>>
    const stopEvicting = () => clearInterval(evicting)
    locking.then(stopEvicting, stopEvicting)
    const site = query(async () => (await locking).at(-1)?.rows[0] as Tables["site"])
    const commit = (writes: Writes) =>
      query(async () => {
        const tables = tableNames.filter((table) => writes[table]?.length)
        const rows = tables.map((table) => JSON.stringify(writes[table]))
        // Sent together. If the write fails, the server turns the commit into a rollback.
        await Promise.all([
          tables.length > 0 && client.query(prepared(writeStatement(tables), rows)),
          client.query("commit"),
        ])
        isClean = true
      })
    const run = <Row>({ sql: text, parameters }: CompiledQuery<Row>) =>
      query(async () => (await client.query(prepared(text, parameters))).rows as Array<Row>)
    return { site, run, commit } satisfies Locked
  })

  return {
    lock,
    run: <Row>({ sql: text, parameters }: CompiledQuery<Row>) =>
      query(async () => (await pool.query(text, [...parameters])).rows as Array<Row>),
    listParameter: identity,
    list: (values) => {
      const type = sql.raw(typeof values[0] === "number" ? "bigint" : "text")
      return sql<{ value: (typeof values)[number] }>`(select unnest(${values}::${type}[]) as value)`.as("list")
    },
  }
}
