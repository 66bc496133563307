import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import { cacheFolder, repositoryRoot, runToEnd, startPostgres, temporaryFolder } from "@nl-task/servers"
import { Effect } from "effect"
import type { Database, StoreKind } from "../contenders/nl-task.ts"
import { seed, type Size } from "./seed.ts"

/** A change to any of these makes other rows. */
const sources = [
  ...["migrations", "rows", "site"].map((name) => `services/task/src/store/${name}.ts`),
  ...["seed", "site"].map((name) => `tests/bench/large/${name}.ts`),
]

const run = (...command: Array<string>) => runToEnd({ name: command.join(" "), command })

const queryOnce = (url: string, statement: string) =>
  Effect.promise(async () => {
    await using sql = new Bun.SQL(url, { max: 1 })
    return await sql.unsafe(statement)
  })

/** Puts the seeded files in `folder`: from the cache, or by running `fill` and keeping what it made. */
const restore = Effect.fnUntraced(function* <E, R>(name: string, folder: string, fill: Effect.Effect<unknown, E, R>) {
  const versions = join(cacheFolder, "bench", name)
  const text = sources.map((source) => readFileSync(join(repositoryRoot, source), "utf8")).join("")
  const cached = join(versions, Bun.hash(text).toString(36))
  if (existsSync(cached)) {
    rmSync(folder, { recursive: true })
    yield* run("cp", "-a", cached, folder)
  } else {
    yield* fill
    rmSync(versions, { recursive: true, force: true })
    mkdirSync(versions, { recursive: true })
    yield* run("cp", "-a", folder, `${cached}.part`)
    renameSync(`${cached}.part`, cached)
  }
  // Or the copy would be written out during the measurement.
  yield* run("sync")
})

/** A store of this size that is the caller's own to change. */
export const largeDatabase = Effect.fnUntraced(function* (store: StoreKind, size: Size) {
  const name = `${store}-${size.closed}-${size.waiting}`
  if (store === "sqlite") {
    const folder = yield* temporaryFolder("large")
    const url = `sqlite:${folder}/tasks.db`
    yield* restore(name, folder, seed(url, size))
    return { url, pids: [] } satisfies Database
  }
  const { url, start, stop, pid } = yield* startPostgres
  const [{ folder, version }] = yield* queryOnce(
    url,
    "select current_setting('data_directory') as folder, current_setting('server_version_num') as version",
  )
  yield* stop
  // Vacuumed, as it would have been over the months.
  yield* restore(
    `${name}-${version}`,
    folder,
    Effect.all([start, seed(url, size), queryOnce(url, "vacuum analyze"), stop]),
  )
  yield* start
  return { url, pids: [pid()] } satisfies Database
})
