import type { Database as Sqlite } from "bun:sqlite"
import { Effect, Schedule, type Scope } from "effect"
import { Kysely, PostgresDialect } from "kysely"
import type { Pool } from "pg"
import { query, type SqlError } from "./sql-error.ts"
import { openSqlite, sqliteDialect } from "./sqlite.ts"

/** Kysely, with the driver beneath it for what Kysely cannot say. */
export type Database<Tables> =
  | { readonly kind: "sqlite"; readonly db: Kysely<Tables>; readonly sqlite: Sqlite }
  | { readonly kind: "postgres"; readonly db: Kysely<Tables>; readonly pool: Pool }

/** Of several processes that turn a new file to WAL at once, SQLite turns some away without waiting. */
const whileLocked = {
  while: ({ message }: SqlError) => message === "database is locked",
  schedule: Schedule.jittered(Schedule.spaced("20 millis")),
  times: 50,
}

export const databaseUrlPattern = /^(sqlite:.+|postgres(ql)?:\/\/.*)$/

/**
 * Opens `sqlite:PATH` or `postgres://…` for the life of the scope.
 * `patient` lifts the time limits of statements and locks, as migrations need.
 */
export const openDatabase = <Tables>(
  url: string,
  { patient = false } = {},
): Effect.Effect<Database<Tables>, SqlError, Scope.Scope> =>
  Effect.acquireRelease(
    query(async (): Promise<Database<Tables>> => {
      if (url.startsWith("sqlite:")) {
        const sqlite = openSqlite(url.slice("sqlite:".length), { patient })
        return { kind: "sqlite", sqlite, db: new Kysely({ dialect: sqliteDialect(sqlite) }) }
      }
      const pool = (await import("./postgres.ts")).openPostgres(url, { patient })
      return { kind: "postgres", pool, db: new Kysely({ dialect: new PostgresDialect({ pool }) }) }
    }).pipe(Effect.retry(whileLocked)),
    (database) =>
      database.kind === "sqlite"
        ? Effect.sync(() => database.sqlite.close(true))
        : Effect.promise(() => database.pool.end()),
  )
