import { existsSync } from "node:fs"
import { type Database, openDatabase, query, SqlError } from "@nl-task/sql"
import { Effect } from "effect"
import { sql } from "kysely"
import { refuseBackupFile, refuseHalfRestored, sqlitePathOf } from "../store/backup-mark.ts"
import { newerSchema, schemaVersion } from "../store/migrations.ts"
import { parseSite } from "../store/site.ts"
import { makeStore, withoutPassword } from "../store/store.ts"
import type { Tables } from "../store/tables.ts"
import { UpkeepError } from "./upkeep-error.ts"

const siteRowOf = async ({ db, kind }: Database<Tables>) => {
  const table =
    kind === "sqlite"
      ? sql`select 1 from sqlite_schema where name = 'site'`
      : sql`select 1 where to_regclass('site') is not null`
  return (await table.execute(db)).rows.length > 0 ? db.selectFrom("site").selectAll().executeTakeFirst() : undefined
}

/** Opens a database that holds a site, and neither creates nor migrates it. Undefined if there is none yet. */
export const findSite = Effect.fnUntraced(
  function* (url: string) {
    const path = sqlitePathOf(url)
    if (path !== undefined && !existsSync(path)) return undefined
    const database = yield* openDatabase<Tables>(url)
    const row = yield* query(() => siteRowOf(database))
    if (!row) return undefined
    if (row.schema_version > schemaVersion) return yield* newerSchema()
    return { database, site: parseSite(row.state), isCurrent: row.schema_version === schemaVersion }
  },
  (finding, url) =>
    Effect.mapError(
      finding,
      ({ message, cause }) => new SqlError({ message: `Cannot open ${withoutPassword(url)}: ${message}`, cause }),
    ),
)

/** As `findSite`, and refuses what `serve` would refuse. */
export const findServable = (url: string) =>
  refuseBackupFile(url).pipe(
    Effect.andThen(findSite(url)),
    Effect.tap((found) => (found ? refuseHalfRestored(found.site) : Effect.void)),
  )

export const noSiteIn = (url: string) =>
  new UpkeepError({ message: `There is no nl-task database at ${withoutPassword(url)}; check nl.task.database` })

/** For a command that works beside a running service, whose schema it must not change. */
export const openBeside = Effect.fnUntraced(function* (url: string) {
  const found = yield* findServable(url)
  if (!found) return yield* noSiteIn(url)
  if (found.isCurrent) return makeStore(found.database)
  return yield* new UpkeepError({ message: 'The database is of an older release; "nl-task serve" migrates it' })
})
