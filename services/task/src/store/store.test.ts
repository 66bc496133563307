import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { openDatabase } from "@nl-task/sql"
import { Effect } from "effect"
import { sql } from "kysely"
import {
  eventually,
  freshPostgres,
  temporaryFolder,
  type TestScope,
  testScope,
} from "../../../../tests/support/index.ts"
import { onEachStore } from "../../../../tests/service/stores.ts"
import { postgresDialect } from "./postgres.ts"
import { Store } from "./store.ts"

const run = Effect.runPromise

/** A commit that only counts, in a field of the site. */
const count = (store, more = {}) =>
  store.transact({
    read: () => Effect.void,
    decide: ({ site }) =>
      Effect.as(Effect.yieldNow, {
        value: undefined,
        changes: {
          now: 1,
          site: { ...site, dayCount: site.dayCount + 1 },
          tasks: [],
          siteEvents: [],
          notices: [],
          minutes: [],
          ...more,
        },
      }),
  })

onEachStore("the store", (kind) => {
  const freshUrl = async (scope: TestScope) =>
    kind === "postgres"
      ? (await scope.use(freshPostgres())).url
      : `sqlite:${(await scope.use(temporaryFolder())).path}/new/tasks.db`

  test("keeps what it commits, and nothing of a commit that fails", async () => {
    await using scope = testScope()
    const url = await freshUrl(scope)
    const store = await scope.run(Store.open(url))
    await run(count(store, { siteEvents: [{ type: "A" }, { type: "B" }] }))
    const error = await run(
      Effect.flip(
        count(store, {
          siteEvents: [{ type: "C" }],
          notices: [{ id: 1, at: 1, external_system: null, message: null, raw: null }],
        }),
      ),
    )
    expect(error.isDataFault).toBe(true)
    await run(count(store, { siteEvents: [{ type: "D" }] }))

    const reopened = await scope.run(Store.open(url))
    expect((await run(reopened.site)).dayCount).toBe(2)
    expect((await run(reopened.events(0, 10))).map(({ sequence, type }) => `${sequence}${type}`)).toEqual([
      "1A",
      "2B",
      "3D",
    ])
  })

  test("refuses a schema that a newer release has migrated, at the start and while it runs", async () => {
    await using scope = testScope()
    const url = await freshUrl(scope)
    const store = await scope.run(Store.open(url))
    const { db } = await scope.run(openDatabase(url))
    await sql`insert into task_migration values ('9999-later', '2999-01-01T00:00:00.000Z')`.execute(db)
    await sql`update site set schema_version = 9999`.execute(db)
    expect((await scope.run(Effect.flip(Store.open(url)))).message).toContain("newer release")
    expect((await run(Effect.flip(count(store)))).message).toContain("newer release")
  })

  if (kind === "sqlite") {
    test("syncs every commit to the disk", async () => {
      await using scope = testScope()
      const { sqlite } = await scope.run(openDatabase(await freshUrl(scope)))
      expect([sqlite.query("pragma journal_mode").get(), sqlite.query("pragma synchronous").get()]).toEqual([
        { journal_mode: "wal" },
        { synchronous: 2 },
      ])
    })

    test("leaves one whole file when it is closed", async () => {
      await using scope = testScope()
      const url = await freshUrl(scope)
      await run(Effect.scoped(Effect.tap(Store.open(url), (opened) => count(opened))))
      expect(existsSync(`${url.slice("sqlite:".length)}-wal`)).toBe(false)
    })
    return
  }

  test("syncs every commit to the disk, also where the server's default does not", async () => {
    await using scope = testScope()
    const url = `${await freshUrl(scope)}?options=-c%20synchronous_commit%3Doff`
    await scope.run(Store.open(url))
    const { db, pool } = await scope.run(openDatabase(url))
    const dialect = postgresDialect(pool)
    const setting = sql`select current_setting('synchronous_commit') as value`.compile(db)
    expect(await run(dialect.run(setting))).toEqual([{ value: "off" }])
    expect(await run(Effect.scoped(Effect.flatMap(dialect.lock, (locked) => locked.run(setting))))).toEqual([
      { value: "on" },
    ])
  })

  test("lets replicas take turns, so that none loses another's write", async () => {
    await using scope = testScope()
    const url = await freshUrl(scope)
    const stores = await Promise.all([1, 2, 3].map(() => scope.run(Store.open(url))))
    await Promise.all(stores.map((store) => run(Effect.replicateEffect(count(store), 30))))
    expect((await run(stores[0].site)).dayCount).toBe(90)
  })

  test("runs the reads that it sends with the request for the lock only once it has the lock", async () => {
    await using scope = testScope()
    const url = await freshUrl(scope)
    const [holder, waiter] = [await scope.run(Store.open(url)), await scope.run(Store.open(url))]
    const { db } = await scope.run(openDatabase(url))
    const isWaiting = async () =>
      (
        await sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`.execute(
          db,
        )
      ).rows.length > 0
    const read = Promise.withResolvers()
    const startWaiter = Effect.promise(() => {
      const decide = (_, value) => Effect.succeed({ changes: undefined, value })
      read.resolve(run(waiter.transact({ read: (lookups) => lookups.dropNotices(0, 9), decide })))
      return eventually(isWaiting)
    })
    const holding = {
      transact: (plan) => holder.transact({ ...plan, decide: (it) => Effect.andThen(startWaiter, plan.decide(it)) }),
    }
    await run(count(holding, { notices: [{ id: 1, at: 1, external_system: "ACS", message: "new", raw: "" }] }))
    expect((await read.promise).value).toEqual([{ id: 1, message: "new" }])
  })

  test("takes the lock from a replica that freezes with it, whose commit then fails", async () => {
    await using scope = testScope()
    const url = await freshUrl(scope)
    const [frozen, other] = [await scope.run(Store.open(url)), await scope.run(Store.open(url))]
    const freezing = {
      transact: (plan) =>
        frozen.transact({ ...plan, decide: (transaction) => Effect.andThen(count(other), plan.decide(transaction)) }),
    }
    expect((await run(Effect.flip(count(freezing)))).isDataFault).toBe(false)
    expect((await run(frozen.site)).dayCount).toBe(1)
  })

  test("keeps two sites apart in two schemas of one database", async () => {
    await using scope = testScope()
    const url = await freshUrl(scope)
    await sql`create schema east`.execute((await scope.run(openDatabase(url))).db)
    const [west, east] = [
      await scope.run(Store.open(url)),
      await scope.run(Store.open(`${url}?options=-c%20search_path%3Deast`)),
    ]
    await run(count(west))
    expect([(await run(west.site)).dayCount, (await run(east.site)).dayCount]).toEqual([1, 0])
  })
})

test("an error names the database without its password", async () => {
  const { message } = await run(
    Effect.scoped(Effect.flip(Store.open("postgres://tasks:hunter2@127.0.0.1:1/site?password=hunter2"))),
  )
  expect(message).toStartWith("Cannot open postgres://127.0.0.1:1/site: ")
  expect(message).not.toContain("hunter2")
})
