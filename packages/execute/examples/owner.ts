import { startOwner } from "@nl-task/execute"
import { Kysely, PostgresDialect } from "kysely"
import { Pool } from "pg"

const pool = new Pool({ connectionString: process.env.DATABASE_URL }).on("error", console.error)
const db = new Kysely<{ inbound: { id: string; status: string; point: string } }>({
  dialect: new PostgresDialect({ pool }),
})

const owner = await startOwner({
  name: "LMS",
  db,
  grpc: { listen: process.env.LISTEN ?? "127.0.0.1:50061" },
  handlers: [
    {
      code: "LMS_TWO_IN_TASK",
      finished: ({ bizId, actualPointCode: point }, tx) =>
        tx.updateTable("inbound").set({ status: "STORED", point }).where("id", "=", bizId).execute(),
      cancelled: ({ bizId, actualPointCode: point }, tx) =>
        tx.updateTable("inbound").set({ status: "CANCELLED", point }).where("id", "=", bizId).execute(),
    },
  ],
})
console.log(`LMS listens on ${owner.grpc}`)
process.once("SIGTERM", () => owner.close().then(() => db.destroy()))
