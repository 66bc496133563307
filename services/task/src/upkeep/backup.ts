import { Database } from "bun:sqlite"
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs"
import { dirname, join, parse } from "node:path"
import { Clock, Effect } from "effect"
import { setBackupMark } from "../store/backup-mark.ts"
import { findServable, noSiteIn } from "./existing.ts"
import { putInPlace, removeDatabase, stampOf } from "./files.ts"
import { attempt, UpkeepError } from "./upkeep-error.ts"

const isFolder = (path: string) => path.endsWith("/") || statSync(path, { throwIfNoEntry: false })?.isDirectory()

/**
 * Copies a SQLite database as of one moment. The copy is one read transaction, which in WAL mode holds up no writer.
 * If `to` is a folder, the file is named by the time.
 */
export const backUp = Effect.fnUntraced(function* (url: string, to: string) {
  if (!url.startsWith("sqlite:")) {
    const message =
      'PostgreSQL is backed up with its own tools, such as pg_dump. After pg_restore, run "nl-task restore"'
    return yield* new UpkeepError({ message })
  }
  const database = (yield* findServable(url))?.database
  if (database?.kind !== "sqlite") return yield* noSiteIn(url)
  const name = `${parse(database.sqlite.filename).name}-${stampOf(yield* Clock.currentTimeMillis)}.db`
  const file = yield* attempt(`Cannot write to ${to}`, () => (isFolder(to) ? join(to, name) : to))
  if (existsSync(file)) return yield* new UpkeepError({ message: `${file} exists; name a new file, or a folder` })

  const partial = `${file}.${process.pid}.partial`
  return yield* attempt(`Cannot write ${file}`, () => {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(partial, "", { mode: 0o600 })
    database.sqlite.run("vacuum into ?", [partial])
    {
      using copy = new Database(partial)
      setBackupMark(copy, true)
    }
    putInPlace(partial, file)
    return { file, bytes: statSync(file).size }
  }).pipe(Effect.onError(() => Effect.ignore(Effect.try(() => removeDatabase(partial)))))
}, Effect.scoped)
