import { Effect } from "effect"
import { Command } from "effect/cli"
import { actor } from "../audit.ts"
import { described } from "../describe.ts"
import { usage } from "../failure.ts"
import { configFile as config, json, maybe, text, toggle } from "../flags.ts"
import { loadUpkeep, settingsOf } from "../lazy.ts"
import { jsonLine, note, report } from "../output.ts"
import { counted, plain } from "../text.ts"

export const backup = Command.make(
  "backup",
  { to: text("to", "PATH", "A new file, or a folder in which to name one by the time"), config, json },
  Effect.fnUntraced(function* (given) {
    const { database } = yield* settingsOf(given.config)
    const { backUp } = yield* loadUpkeep
    yield* note("Backing up…")
    const made = yield* backUp(database, given.to)
    yield* report([
      given.json ? jsonLine(made) : plain(`Wrote ${made.file} (${(made.bytes / 2 ** 20).toFixed(1)} MiB)`),
    ])
  }),
).pipe(
  described("Copy the SQLite database, also while it is served", {
    details: 'The copy can be served only after "nl-task restore".',
    examples: { "Into a folder, as from cron": "backup --to backups/", "Before an upgrade": "backup --to before.db" },
  }),
)

const restoreFlags = {
  from: maybe(text("from", "FILE", "SQLite: the backup")),
  isShared: toggle("shared-database", "PostgreSQL: go on although the database has other sessions"),
  actor,
  config,
  json,
}

const restoreBy = Effect.fnUntraced(function* (given: Command.Command.Config.Infer<typeof restoreFlags>) {
  const settings = yield* settingsOf(given.config)
  const { restorePostgres, restoreSqlite, sqlitePathOf } = yield* loadUpkeep
  const path = sqlitePathOf(settings.database)
  const { from } = given
  if (path && !from) return yield* usage("Name the backup with --from FILE")
  if (!path && from)
    return yield* usage("--from is for SQLite. Load the backup with pg_restore, then run this without it")
  yield* note("Restoring…")
  if (path && from) return yield* restoreSqlite(settings, { path, from, actor: given.actor })
  return { parked: yield* restorePostgres(settings, given), replaced: undefined }
})

export const restore = Command.make(
  "restore",
  restoreFlags,
  Effect.fnUntraced(function* (given) {
    const { parked, replaced } = yield* restoreBy(given)
    if (given.json) return yield* report([jsonLine({ parked, replaced })])
    yield* report([
      `Restored. The site is paused, and ${counted(parked, "task")} may have moved since the backup.`,
      ...(replaced ? [plain(`The database that was there is kept as ${replaced}`)] : []),
      'Next: "nl-task serve", settle what "nl-task list --attention" shows, then "nl-task resume".',
    ])
  }),
).pipe(
  described("Bring a backup into service, so that no finished move is sent again", {
    details: "Stop the service first. On PostgreSQL, run it after pg_restore.",
    examples: { "On SQLite": "restore --from before.db" },
  }),
)
