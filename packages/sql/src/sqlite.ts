import { Database, type SQLQueryBindings } from "bun:sqlite"
import { mkdirSync } from "node:fs"
import { dirname } from "node:path"
import { SqliteDialect } from "kysely"

// Prepared statements are cached by their text. The default of 20 is fewer than a service has.
Database.MAX_QUERY_CACHE_SIZE = 200

export const openSqlite = (path: string, { patient }: { readonly patient: boolean }): Database => {
  if (path !== ":memory:") mkdirSync(dirname(path), { recursive: true })
  const sqlite = new Database(path, { create: true, strict: true })
  // Another process may hold the write lock for a moment: a backup, or a second server.
  sqlite.run(`pragma busy_timeout = ${patient ? 600_000 : 2000}`)
  sqlite.run("pragma journal_mode = wal")
  // In WAL mode anything less can lose acknowledged commits when the power fails. macOS needs fullfsync for it.
  sqlite.run("pragma synchronous = full")
  sqlite.run("pragma fullfsync = on")
  sqlite.run("pragma cache_size = -8000")
  // A batch of 1,000 tasks would write pages twice, and be checkpointed by itself. A migration may not fit in memory.
  sqlite.run(`pragma cache_spill = ${patient}`)
  sqlite.run("pragma wal_autocheckpoint = 10000")
  return sqlite
}

export const sqliteDialect = (sqlite: Database): SqliteDialect =>
  new SqliteDialect({
    database: {
      close: () => sqlite.close(true),
      prepare: (sql) => {
        const statement = sqlite.query<unknown, Array<SQLQueryBindings>>(sql)
        const bind = (parameters: ReadonlyArray<unknown>) => parameters as Array<SQLQueryBindings>
        return {
          reader: statement.columnNames.length > 0,
          all: (parameters) => statement.all(...bind(parameters)),
          run: (parameters) => statement.run(...bind(parameters)),
          iterate: (parameters) => statement.iterate(...bind(parameters)),
        }
      },
    },
  })
