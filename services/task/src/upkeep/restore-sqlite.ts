import { Database } from "bun:sqlite"
import { chmodSync, copyFileSync, existsSync, linkSync, mkdirSync, renameSync, statSync } from "node:fs"
import { dirname } from "node:path"
import { Clock, Effect, Result } from "effect"
import type { Settings } from "../config/settings.ts"
import { isBackupFile, setBackupMark } from "../store/backup-mark.ts"
import { findSite } from "./existing.ts"
import { companions, putInPlace, removeDatabase, stampOf, sync } from "./files.ts"
import { restoreSite } from "./restore-site.ts"
import { attempt, UpkeepError } from "./upkeep-error.ts"

/**
 * Keeps every other process out of the database until the scope closes. Whoever has it open holds a shared lock, so
 * this fails while a service runs. A file that SQLite cannot read is served by nobody, and is why one restores.
 */
const lockOut = Effect.fnUntraced(function* (path: string) {
  // Opening an empty file would delete its -wal, and opening a backup would take a stale one in.
  if (!statSync(path, { throwIfNoEntry: false })?.size || (yield* isBackupFile(path))) return
  const sqlite = yield* Effect.acquireRelease(
    attempt(`Cannot open ${path}`, () => new Database(path, { readwrite: true })),
    (opened) => Effect.sync(() => opened.close()),
  )
  const locking = Result.try(() => sqlite.run("pragma locking_mode = exclusive; begin exclusive; commit"))
  if (Result.isSuccess(locking) || !String(Reflect.get(Object(locking.failure), "code")).includes("BUSY")) return
  return yield* new UpkeepError({ message: `${path} is in use. Stop the nl-task that serves it, then restore` })
})

/** The backup itself is only ever read. */
const stage = Effect.fnUntraced(function* (from: string, staged: string) {
  // A plain copy of a database has its latest commits in its -wal. A backup has none of its own.
  const hasWal = !(yield* isBackupFile(from)) && existsSync(`${from}-wal`)
  const verdict = yield* attempt(`${from} cannot be restored`, () => {
    mkdirSync(dirname(staged), { recursive: true })
    removeDatabase(staged)
    for (const suffix of hasWal ? ["", "-wal"] : [""]) {
      copyFileSync(from + suffix, staged + suffix)
      chmodSync(staged + suffix, 0o600)
    }
    using copy = new Database(staged)
    return String(copy.query("pragma integrity_check(1)").values()[0]?.[0])
  })
  if (verdict !== "ok") return yield* new UpkeepError({ message: `${from} is damaged; use another backup. ${verdict}` })
  if (!(yield* Effect.scoped(findSite(`sqlite:${staged}`))))
    return yield* new UpkeepError({ message: `${from} is not a backup of nl-task` })
})

/** Leaves one file with everything in it, which `serve` takes. */
const seal = (staged: string) => {
  using copy = new Database(staged)
  setBackupMark(copy, false)
  copy.run("pragma wal_checkpoint(truncate)")
}

/** The old file gets a second name first, so that the path is never empty: `serve` would make a new site there. */
const swap = (staged: string, path: string, aside: string) => {
  const wasThere = existsSync(path)
  if (wasThere) linkSync(path, aside)
  for (const suffix of companions) if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix)
  sync(dirname(path))
  putInPlace(staged, path)
  return wasThere ? aside : undefined
}

/** All the work is done on a copy, which takes the database's place in one step. */
export const restoreSqlite = Effect.fnUntraced(function* (
  settings: Settings["Service"],
  { path, from, actor }: Readonly<Record<"path" | "from" | "actor", string>>,
) {
  const staged = `${path}.${process.pid}.partial`
  yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(() => removeDatabase(staged))))
  const parked = yield* lockOut(path).pipe(
    Effect.andThen(stage(from, staged)),
    Effect.andThen(restoreSite(settings, `sqlite:${staged}`, actor)),
    Effect.tap(attempt(`Cannot finish ${staged}`, () => seal(staged))),
    Effect.scoped,
  )
  const aside = `${path}.replaced-${stampOf(yield* Clock.currentTimeMillis)}`
  return { parked, replaced: yield* attempt(`Cannot replace ${path}`, () => swap(staged, path, aside)) }
}, Effect.scoped)
