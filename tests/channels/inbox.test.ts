import { beforeAll, expect, test } from "bun:test"
import { startOwner } from "@nl-task/execute"
import { Effect } from "effect"
import { CamelCasePlugin, DummyDriver, Kysely, MysqlDialect, sql } from "kysely"
import { inboxDdl, openInbox } from "../../packages/execute/src/inbox.ts"
import { describeWith, freshPostgres, gate, suiteScope, testScope } from "../support/index.ts"
import { book, openBooks } from "./owner.ts"

const published = async (dialect: string) =>
  (await Bun.file(`${import.meta.dir}/../../packages/execute/sql/inbox.${dialect}.sql`).text())
    .replaceAll(/^--.*\n/gm, "")
    .replace(/;\n$/, "")

test.each(Object.keys(inboxDdl))("the published DDL for %s is what the package runs", async (dialect) => {
  expect(await published(dialect)).toBe(inboxDdl[dialect])
})

test("on MySQL the insert is one that MySQL has", async () => {
  const statements: Array<string> = []
  const dialect = Object.assign(new MysqlDialect({ pool: {} }), { createDriver: () => new DummyDriver() })
  const inbox = await Effect.runPromise(
    openInbox(new Kysely({ dialect, log: ({ query }) => void statements.push(query.sql) })),
  )
  await Effect.runPromiseExit(inbox.once({ taskId: "1", eventId: "1:FINISH" }, () => Effect.void))
  expect(statements).toContain("insert ignore into nl_task_inbox (task_id, event_id) values (?, ?)")
})

for (const dialect of ["sqlite", "postgres"]) {
  describeWith(dialect === "postgres" ? ["postgres"] : [], `the inbox on ${dialect}`, () => {
    const scope = suiteScope()
    const emptyBooks = async (within) =>
      within.use(openBooks(dialect === "postgres" ? (await within.use(freshPostgres())).url : undefined))
    let books, inbox
    let lastId = Number.MAX_SAFE_INTEGER

    beforeAll(async () => {
      books = await emptyBooks(scope)
      inbox = await Effect.runPromise(openInbox(books.db.withPlugin(new CamelCasePlugin())))
    })

    const newEvent = () => ({ taskId: String(lastId), eventId: `${lastId--}:FINISH` })
    /** Books the event and then runs `after`. Gives "done" or the error. */
    const handle = (event, after = async (_tx) => {}, through = inbox) =>
      through
        .once(event, (tx) => Effect.tryPromise(() => book(tx, event).then(() => after(tx))))
        .pipe(Effect.match({ onSuccess: () => "done", onFailure: (error) => error }), Effect.runPromise)

    test("a duplicate succeeds and books nothing, and the opposite event is refused", async () => {
      const event = newEvent()
      expect([await handle(event), await handle(event)]).toEqual(["done", "done"])
      const opposite = { ...event, eventId: `${event.taskId}:CANCEL` }
      expect((await handle(opposite)).reason).toBe("WRONG_EVENT")
      expect([await books.timesBooked(event.eventId), await books.timesBooked(opposite.eventId)]).toEqual([1, 0])
    })

    test.each(["commits", "fails"])("copies wait for a handler that %s, and one booking is left", async (end) => {
      const event = newEvent()
      const held = gate()
      const first = handle(event, held.wait)
      await held.reached
      const copies = Promise.all(Array.from({ length: 5 }, () => handle(event)))
      held.open(end === "fails" ? Promise.reject(new Error("No")) : undefined)
      expect((await first) === "done").toBe(end === "commits")
      expect(await copies).toEqual(Array(5).fill("done"))
      expect(await books.timesBooked(event.eventId)).toBe(1)
    })

    test("a handler that swallows an SQL error is confirmed only if its booking is there", async () => {
      const event = newEvent()
      const result = await handle(event, (tx) => sql`select * from nowhere`.execute(tx).catch(() => {}))
      expect([result === "done", await books.timesBooked(event.eventId)]).toEqual(
        dialect === "sqlite" ? [true, 1] : [false, 0],
      )
    })

    test("a handler that outlasts its time is rolled back, and cannot write afterwards", async () => {
      const event = newEvent()
      const held = gate()
      let late
      const step = (callback, tx) =>
        (late = book(tx, callback)
          .then(held.wait)
          .then(() => book(tx, callback)))
      const handlers = [{ code: "H", finished: step, cancelled: step }]
      const owner = await startOwner({ name: "LMS", db: books.db, handlers, handlerTimeoutMs: 200, log: () => {} })
      const body = JSON.stringify({ ...event, eventType: "FINISH", ownerService: "LMS", handlerCode: "H" })
      const reply = await owner.fetch(
        new Request("http://127.0.0.1/", { method: "POST", body, headers: { host: "127.0.0.1" } }),
      )
      expect((await reply.json()).msg).toContain("longer than 200 ms")
      await books.booked()
      held.open()
      expect(await late.catch((error) => error.message)).toMatch(/roll/i)
      expect(await books.timesBooked(event.eventId)).toBe(0)
      await owner.close()
    })

    test("replicas that start together all get the table", async () => {
      await using own = testScope()
      const { db } = await emptyBooks(own)
      const inboxes = await Promise.all(Array.from({ length: 6 }, () => Effect.runPromise(openInbox(db))))
      const event = newEvent()
      expect(await Promise.all(inboxes.map((each) => handle(event, undefined, each)))).toEqual(Array(6).fill("done"))
    })
  })
}
