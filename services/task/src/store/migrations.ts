import { type Database, openDatabase, query, SqlError } from "@nl-task/sql"
import { Effect } from "effect"
import { type ColumnDefinitionBuilder, type Kysely, sql } from "kysely"
import { type Migration, Migrator } from "kysely/migration"

type Kind = Database<unknown>["kind"]

const required = (column: ColumnDefinitionBuilder) => column.notNull()
const key = (column: ColumnDefinitionBuilder) => column.primaryKey()

const createTables = async (db: Kysely<unknown>, kind: Kind) => {
  // On SQLite only "integer" makes a key the row id. On PostgreSQL, byte order is quicker and never changes with libc.
  const int = kind === "sqlite" ? "integer" : "bigint"
  const code = kind === "sqlite" ? "text" : sql`text collate "C"`
  const table = (name: string, keyName = "id") => db.schema.createTable(name).addColumn(keyName, int, key)
  const statements = [
    table("site").addColumn("schema_version", int, required).addColumn("state", "text", required),
    table("task")
      .addColumn("task_no", code, (column) => column.notNull().unique())
      .addColumn("request_key", code)
      .addColumn("content_key", code, required)
      .addColumn("biz_type", code, required)
      .addColumn("biz_id", code, required)
      .addColumn("vehicle_code", code, required)
      .addColumn("start_point", code, required)
      .addColumn("end_point", code, required)
      .addColumn("spec", "text", required)
      .addColumn("request_payload", "text", required)
      .addColumn("dispatch_payload", "text", required),
    table("task_state")
      .addColumn("bucket", code, required)
      .addColumn("attention", int)
      .addColumn("wake_at", int)
      .addColumn("system_queue", code)
      .addColumn("wait_queue", code)
      .addColumn("system_rank", int)
      .addColumn("owner_queue", code)
      .addColumn("owner_rank", int)
      .addColumn("claim_carrier", code)
      .addColumn("claim_start", code)
      .addColumn("claim_end", code)
      .addColumn("claim_redirect", code)
      .addColumn("state", "text", required)
      .addColumn("result_payload", "text", required),
    table("task_event", "sequence")
      .addColumn("task_id", int, required)
      .addColumn("at", int, required)
      .addColumn("events", "text", required),
    table("notice")
      .addColumn("at", int, required)
      .addColumn("external_system", "text", required)
      .addColumn("message", "text", required)
      .addColumn("raw", "text", required),
    table("throughput", "minute")
      .addColumn("finished", int, required)
      .addColumn("cancelled", int, required)
      .addColumn("cycle_ms", int, required),
  ]
  for (const statement of statements) await statement.execute()
}

const createIndexes = async (db: Kysely<unknown>) => {
  const index = (table: string, first: string, ...rest: Array<string>) =>
    db.schema
      .createIndex(`${table}_by_${first}`)
      .on(table)
      .columns([first, ...rest])
  const partial = (table: string, first: string, ...rest: Array<string>) =>
    index(table, first, ...rest).where(sql.ref(first), "is not", null)
  const statements = [
    partial("task", "request_key").unique(),
    ...["content_key", "biz_type", "biz_id", "vehicle_code", "start_point", "end_point"].map((name) =>
      index("task", name, "id"),
    ),
    index("task_state", "bucket", "id"),
    ...["attention", "wake_at", "claim_carrier"].map((name) => partial("task_state", name, "id")),
    ...["claim_start", "claim_end", "claim_redirect"].map((name) => partial("task_state", name)),
    partial("task_state", "system_queue", "system_rank", "id"),
    partial("task_state", "wait_queue", "system_rank", "id"),
    partial("task_state", "owner_queue", "owner_rank", "id"),
    index("task_event", "task_id", "sequence"),
  ]
  for (const statement of statements) await statement.execute()
}

/** A released migration never changes. Each later one also raises `site.schema_version`, which stops older writers. */
const migrations = (kind: Kind): Record<string, Migration> => ({
  "0001-tasks": {
    up: async (db) => {
      await createTables(db, kind)
      await createIndexes(db)
      await sql`insert into site (id, schema_version, state) values (1, 1, '{}')`.execute(db)
      if (kind === "sqlite") return
      // The queues are indexes of this table, and full of dead entries until it is vacuumed, however large it grows.
      await sql`alter table task_state set (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 20000,
        vacuum_index_cleanup = on)`.execute(db)
    },
  },
})

export const schemaVersion = 1

export const newerSchema = (): SqlError =>
  new SqlError({ message: "The database was migrated by a newer release of nl-task; run that release or a later one" })

const migrateOn = async (database: Database<unknown>) => {
  const { db, kind } = database
  const schema = kind === "postgres" ? await sql<{ name: string }>`select current_schema() as name`.execute(db) : null
  // Kysely locks PostgreSQL while it migrates, but leaves SQLite with neither a lock nor a transaction.
  if (kind === "sqlite") database.sqlite.run("begin immediate")
  const { error } = await new Migrator({
    db,
    provider: { getMigrations: async () => migrations(kind) },
    migrationTableName: "task_migration",
    migrationLockTableName: "task_migration_lock",
    migrationTableSchema: schema?.rows[0]?.name,
  }).migrateToLatest()
  if (error instanceof Error && /previously executed migration .* is missing/.test(error.message)) throw newerSchema()
  if (error) throw error
  if (kind === "sqlite") database.sqlite.run("commit")
}

/** Brings the schema up to date, once, however many processes start together. */
export const migrate = (url: string): Effect.Effect<void, SqlError> =>
  Effect.scoped(
    Effect.flatMap(openDatabase<unknown>(url, { patient: true }), (database) => query(() => migrateOn(database))),
  )
