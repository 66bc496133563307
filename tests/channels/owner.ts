import { type Callback, type OwnerOptions, startOwner } from "@nl-task/execute"
import { openDatabase } from "@nl-task/sql"
import { sql } from "kysely"
import { closable, freePort, Script, unique } from "../support/index.ts"

export const openBooks = (url = "sqlite::memory:") =>
  closable(async (scope) => {
    const { db } = await scope.run(openDatabase(url))
    // No key, so that a double booking shows.
    await sql`create table if not exists booked (event text not null)`.execute(db)
    const booked = async () => (await db.selectFrom("booked").select("event").execute()).map(({ event }) => event)
    const timesBooked = async (eventId: string) => (await booked()).filter((event) => event === eventId).length
    return { db, booked, timesBooked }
  })

export const book = (tx, { eventId }: Callback) => tx.insertInto("booked").values({ event: eventId }).execute()

type TestOwnerOptions = Partial<OwnerOptions<unknown>> & { readonly database?: string }

/**
 * An owner on the execute package, in this process, whose handlers book the event and then follow a script.
 * It serves grpc and feign on ports that it keeps, and mq too if `start` is given its options.
 */
export const makeOwner = ({ name = unique("OWNER"), database, ...options }: TestOwnerOptions = {}) =>
  closable(async (scope) => {
    const books = await scope.use(openBooks(database))
    const script = () => new Script<Callback, unknown>()
    const scripts = { finished: script(), cancelled: script(), picked: script(), enter: script(), leave: script() }
    const booking = (step: "finished" | "cancelled") => async (callback: Callback, tx) => {
      await book(tx ?? books.db, callback)
      await scripts[step].answer(callback)
    }
    const answering = (step: "picked" | "enter" | "leave") => async (callback: Callback) =>
      (await scripts[step].answer(callback)) ?? "allow"
    const handler = {
      code: "LMS_TWO_IN_TASK",
      finished: booking("finished"),
      cancelled: booking("cancelled"),
      picked: answering("picked"),
      enter: answering("enter"),
      leave: answering("leave"),
    }

    const [grpc, feign] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`]
    const warnings: Array<string> = []
    let running
    const stop = async () => running?.close()
    await scope.use({ [Symbol.asyncDispose]: stop })

    return {
      ...books,
      ...scripts,
      name,
      warnings,
      /** Its entry under `owners`. */
      settings: { target: grpc, url: `http://${feign}/callbacks` },
      start: async ({ tls, ...more }: TestOwnerOptions & { tls?: object } = {}) => {
        running = await startOwner({
          name,
          db: books.db,
          handlers: [handler],
          grpc: { listen: grpc, tls },
          feign: { listen: feign, tls },
          log: ({ message }) => warnings.push(String(message)),
          ...options,
          ...more,
        })
      },
      stop,
    }
  })

export const failing = (message: string) => () => {
  throw new Error(message)
}
