import { type Database, openDatabase, SqlError } from "@nl-task/sql"
import { Context, Effect, Layer } from "effect"
import { Settings } from "../config/settings.ts"
import type { Rules } from "../lifecycle/rules.ts"
import type { HistoryEvent, Task } from "../lifecycle/task.ts"
import { refuseBackupFile, refuseHalfRestored } from "./backup-mark.ts"
import { type Lookups, makeLookups } from "./lookups.ts"
import { migrate, newerSchema, schemaVersion } from "./migrations.ts"
import { postgresDialect } from "./postgres.ts"
import { makeReports } from "./reports.ts"
import { stateRow, taskRow } from "./rows.ts"
import { makeSearch } from "./search.ts"
import { type Minute, parseSite, type Site } from "./site.ts"
import { sqliteDialect } from "./sqlite.ts"
import type { Tables, Writes } from "./tables.ts"

export interface TaskChange {
  /** Undefined for a new task. */
  readonly before: Task | undefined
  readonly task: Task
  readonly rules: Rules
  readonly events: ReadonlyArray<HistoryEvent>
}

/** All that one commit writes. */
export interface Changes {
  readonly now: number
  readonly site: Site
  readonly tasks: ReadonlyArray<TaskChange>
  readonly siteEvents: ReadonlyArray<HistoryEvent>
  readonly notices: ReadonlyArray<Tables["notice"]>
  /** A minute that has ended. */
  readonly minutes: ReadonlyArray<Minute>
}

export interface Transaction {
  readonly site: Site
  readonly lookups: Lookups
}

/** The work of one transaction. */
export interface Plan<Read, A> {
  /** The reads that need nothing of the site. They share a round trip with the request for the lock. */
  readonly read: (lookups: Lookups) => Effect.Effect<Read, SqlError>
  readonly decide: (
    transaction: Transaction,
    found: Read,
  ) => Effect.Effect<{ readonly changes: Changes | undefined; readonly value: A }, SqlError>
}

/** History is numbered here, under the lock, so that a cursor never skips an event that commits later. */
const writesOf = ({ now, site, tasks, siteEvents, notices, minutes }: Changes) => {
  let sequence = site.lastSequence
  const history = [...tasks.map(({ task, events }) => ({ id: task.spec.id, events })), { id: 0, events: siteEvents }]
    .filter(({ events }) => events.length > 0)
    .map(({ id, events }) => ({
      sequence: (sequence += events.length),
      task_id: id,
      at: now,
      events: JSON.stringify(events),
    }))
  const next: Site = { ...site, revision: site.revision + 1, lastSequence: sequence }
  const writes: Writes = {
    site: [{ id: 1, schema_version: schemaVersion, state: JSON.stringify(next) }],
    task: tasks.filter(({ before, task }) => before?.spec !== task.spec).map(({ task }) => taskRow(task.spec)),
    task_state: tasks.map(({ task, rules }) => stateRow(task, rules)),
    task_event: history,
    notice: notices,
    throughput: minutes,
  }
  return { writes, site: next }
}

export const makeStore = (database: Database<Tables>) => {
  const { db } = database
  const dialect = database.kind === "sqlite" ? sqliteDialect(database.sqlite) : postgresDialect(database.pool)
  const lookupsOn = makeLookups(db, dialect)
  const lookups = lookupsOn(dialect.run)
  const readSite = db.selectFrom("site").select("state").compile()
  const site = Effect.map(dialect.run(readSite), ([row]) => parseSite(row?.state ?? "{}"))

  /** Runs a plan under the writer's lock and commits its changes, if it has any. Gives the site as committed. */
  const transact = <Read, A>({ read, decide }: Plan<Read, A>): Effect.Effect<{ site: Site; value: A }, SqlError> =>
    Effect.scoped(
      Effect.gen(function* () {
        const locked = yield* dialect.lock
        const underLock = lookupsOn(locked.run)
        const found = yield* Effect.exit(read(underLock))
        const row = yield* locked.site
        if (row.schema_version !== schemaVersion) return yield* newerSchema()
        const before = parseSite(row.state)
        const { changes, value } = yield* decide({ site: before, lookups: underLock }, yield* found)
        const written = changes ? writesOf(changes) : { writes: {}, site: before }
        yield* locked.commit(written.writes)
        return { site: written.site, value }
      }),
    )

  return {
    /** Whether the database works apart from this thread. */
    isRemote: database.kind === "postgres",
    transact,
    site,
    lookups,
    search: makeSearch(database, dialect.run, lookups, site),
    ...makeReports(db, dialect.run),
  }
}

export const withoutPassword = (url: string) => url.replace(/\/\/.*@/, "//").replace(/\?.*/, "")

export class Store extends Context.Service<Store, ReturnType<typeof makeStore>>()("nl-task/Store") {
  /** Opens and migrates `sqlite:PATH` or `postgres://…`. */
  static readonly open = (url: string) =>
    migrate(url).pipe(
      Effect.andThen(openDatabase<Tables>(url)),
      Effect.map(makeStore),
      Effect.mapError(
        ({ message, cause }) => new SqlError({ message: `Cannot open ${withoutPassword(url)}: ${message}`, cause }),
      ),
    )

  static readonly layer = Layer.effect(
    Store,
    Settings.use(({ database }) =>
      refuseBackupFile(database).pipe(
        Effect.andThen(Store.open(database)),
        Effect.tap((store) => Effect.flatMap(store.site, refuseHalfRestored)),
      ),
    ),
  )
}
