import type { Database } from "bun:sqlite"
import { SqlError } from "@nl-task/sql"
import { Effect } from "effect"
import type { Site } from "./site.ts"

/** "NLTB", as SQLite's application id, which stands at this offset of a file. */
const mark = 0x4e4c5442
const markOffset = 68

export const sqlitePathOf = (url: string): string | undefined => /^sqlite:(.+)/s.exec(url)?.[1]

export const setBackupMark = (sqlite: Database, isBackup: boolean): void =>
  void sqlite.run(`pragma application_id = ${isBackup ? mark : 0}`)

/**
 * Reads the file itself. SQLite would first lay any -wal file of that name over it, and the one that a lost database
 * left behind would hide the mark and spoil the backup.
 */
export const isBackupFile = (path: string): Effect.Effect<boolean> =>
  Effect.tryPromise(() =>
    Bun.file(path)
      .slice(markOffset, markOffset + 4)
      .arrayBuffer(),
  ).pipe(
    Effect.map((bytes) => bytes.byteLength === 4 && new DataView(bytes).getUint32(0) === mark),
    Effect.orElseSucceed(() => false),
  )

/** Served as it is, a backup would send again every move that was made since. */
export const refuseBackupFile = Effect.fnUntraced(function* (url: string) {
  const path = sqlitePathOf(url)
  if (path === undefined || !(yield* isBackupFile(path))) return
  return yield* new SqlError({
    message: `${path} is a backup, and would send finished moves again. Run "nl-task restore --from ${path}" first`,
  })
})

export const refuseHalfRestored = ({ restoring }: Site): Effect.Effect<void, SqlError> =>
  restoring
    ? Effect.fail(new SqlError({ message: 'A restore of the database has not finished. Run "nl-task restore" again' }))
    : Effect.void
