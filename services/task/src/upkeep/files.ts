import { closeSync, fsyncSync, openSync, renameSync, rmSync } from "node:fs"
import { dirname } from "node:path"

/** What SQLite keeps beside a database. */
export const companions = ["-wal", "-shm", "-journal"] as const

export const removeDatabase = (path: string): void => {
  for (const suffix of ["", ...companions]) rmSync(path + suffix, { force: true })
}

/** Of a file, or of a folder's list of names. */
export const sync = (path: string): void => {
  const file = openSync(path, "r")
  fsyncSync(file)
  closeSync(file)
}

/** After a power cut the name has either what it had before, or the whole file. */
export const putInPlace = (from: string, to: string): void => {
  sync(from)
  renameSync(from, to)
  sync(dirname(to))
}

/** Fit for a file name, and sorts by time. */
export const stampOf = (now: number): string => new Date(now).toISOString().replace(/[-:]/g, "")
