import { query } from "@nl-task/sql"
import { Effect, Schedule } from "effect"
import { sql } from "kysely"
import type { Settings } from "../config/settings.ts"
import { withoutPassword } from "../store/store.ts"
import { findSite } from "./existing.ts"
import { restoreSite } from "./restore-site.ts"
import { UpkeepError } from "./upkeep-error.ts"

/** A running service always has one: its sweeper reads several times a second. */
const otherSessions = sql`select 1 from pg_stat_activity where datname = current_database()
  and usename = current_user and backend_type = 'client backend' and pid <> pg_backend_pid()`

const checkRestorable = Effect.fnUntraced(function* (url: string, isShared: boolean) {
  const found = yield* findSite(url)
  if (!found) {
    const message = `${withoutPassword(url)} holds no nl-task tables. Load the backup first, with pg_restore`
    return yield* new UpkeepError({ message })
  }
  if (isShared) return
  // The session of a program that has just ended takes a moment to go.
  const { rows } = yield* Effect.repeat(
    query(() => otherSessions.execute(found.database.db)),
    { while: (sessions) => sessions.rows.length > 0, schedule: Schedule.spaced("100 millis"), times: 10 },
  )
  if (rows.length === 0) return
  const message =
    "The database is in use. Stop every nl-task that serves it. If the sessions are those of other programs or " +
    "other sites, add --shared-database"
  return yield* new UpkeepError({ message })
}, Effect.scoped)

/** To be run once PostgreSQL's own tools have brought the data back, and before any service starts. */
export const restorePostgres = (
  settings: Settings["Service"],
  { actor, isShared }: { readonly actor: string; readonly isShared: boolean },
) => Effect.andThen(checkRestorable(settings.database, isShared), restoreSite(settings, settings.database, actor))
