import type { Database, SQLQueryBindings } from "bun:sqlite"
import { toSqlError } from "@nl-task/sql"
import { Effect } from "effect"
import { type CompiledQuery, sql } from "kysely"
import type { Dialect } from "./dialect.ts"
import { columns, tableNames, type Tables, upsertSql, type Writes } from "./tables.ts"

const attempt = <A>(run: () => A) => Effect.try({ try: run, catch: toSqlError })

const listParameter: Dialect["listParameter"] = (values) => JSON.stringify(values)

export const sqliteDialect = (sqlite: Database): Dialect => {
  const run = <Row>(query: CompiledQuery<Row>) =>
    attempt(() =>
      sqlite.query<Row, Array<SQLQueryBindings>>(query.sql).all(...(query.parameters as Array<SQLQueryBindings>)),
    )

  const upserts = tableNames.map((table) => ({
    table,
    statement: sqlite.prepare(upsertSql(table, `values (${columns[table].map((name) => `$${name}`).join(", ")})`)),
  }))

  // Rows are written and committed in one synchronous go. So readers, who share the connection, never see them early.
  const commit = (writes: Writes) =>
    attempt(() => {
      try {
        for (const { table, statement } of upserts)
          for (const row of writes[table] ?? []) statement.run(row as SQLQueryBindings)
        sqlite.query("commit").run()
      } finally {
        rollBack()
      }
    })

  const site = attempt(() => sqlite.query("select * from site").get() as Tables["site"])
  const rollBack = () => sqlite.inTransaction && sqlite.query("rollback").run()

  return {
    run,
    list: (values) => sql<{ value: (typeof values)[number] }>`json_each(${listParameter(values)})`.as("list"),
    listParameter,
    lock: Effect.acquireRelease(
      attempt(() => sqlite.query("begin immediate").run()),
      () => Effect.sync(rollBack),
    ).pipe(Effect.as({ site, run, commit })),
  }
}
