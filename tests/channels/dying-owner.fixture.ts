// An owner that kills itself at its first commit, before it can tell anyone.
import { startOwner } from "@nl-task/execute"
import { Kysely, PostgresDialect } from "kysely"
import { Pool } from "pg"

const { database, ...options } = JSON.parse(process.argv[2])
const db = new Kysely({
  dialect: new PostgresDialect({ pool: new Pool({ connectionString: database }) }),
  log: ({ query }) => {
    if (query.sql === "commit") process.kill(process.pid, "SIGKILL")
  },
})
const book = ({ eventId }, tx) => tx.insertInto("booked").values({ event: eventId }).execute()

await startOwner({ ...options, db, handlers: [{ code: "LMS_TWO_IN_TASK", finished: book, cancelled: book }] })
console.log(JSON.stringify({ message: "ready", annotations: {} }))
