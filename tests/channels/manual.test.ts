import { expect, test } from "bun:test"
import { join } from "node:path"
import { openDatabase } from "@nl-task/sql"
import { superviseUntilLine } from "@nl-task/servers"
import { sql } from "kysely"
import {
  describeWith,
  freePort,
  freshPostgres,
  promised,
  startFakeSite,
  temporaryFolder,
  testScope,
} from "../support/index.ts"
import { openBooks } from "./owner.ts"
import { directSender, messageFor } from "./site.ts"

const root = join(import.meta.dir, "../..")
const example = join(root, "packages/execute/examples/owner.ts")

test("docs/owners.md shows the example as it is", async () => {
  expect(await Bun.file(join(root, "docs/owners.md")).text()).toContain(
    `\`\`\`ts\n${await Bun.file(example).text()}\`\`\``,
  )
})

/** Node 20 reads no TypeScript, so it gets a bundle. */
const bundle = async (scope, entry: string) => {
  const outdir = (await scope.use(temporaryFolder())).path
  const { outputs } = await Bun.build({ entrypoints: [entry], target: "node", outdir, naming: "owner.mjs" })
  return outputs[0].path
}

for (const runtime of ["bun", "node"]) {
  describeWith(runtime === "node" ? ["postgres", "node"] : ["postgres"], `the example owner on ${runtime}`, () => {
    test("books a finish and a cancel, and stops cleanly", async () => {
      await using scope = testScope()
      const env = { DATABASE_URL: (await scope.use(freshPostgres())).url, LISTEN: `127.0.0.1:${await freePort()}` }
      const { db } = await scope.run(openDatabase(env.DATABASE_URL))
      await sql`create table inbound as select id, 'OPEN' as status, '' as point from unnest(array['1', '2']) id`.execute(
        db,
      )
      const command = runtime === "node" ? ["node", await bundle(scope, example)] : [process.execPath, example]
      const owner = promised(
        await scope.run(superviseUntilLine({ name: "LMS", command, env }, (line) => line.includes("listens"))),
      )
      const site = await scope.use(startFakeSite({ owners: { LMS: { target: env.LISTEN } } }))

      const stored = await site.reaches(await site.create({ bizId: "1" }), "ISSUED")
      await site.feedback(stored, "FINISHED")
      const cancelled = await site.create({ bizId: "2", held: true })
      await site.call("CancelTask", { taskId: cancelled.id })
      expect(await db.selectFrom("inbound").selectAll().orderBy("id").execute()).toEqual([
        { id: "1", status: "STORED", point: stored.endPointCode },
        { id: "2", status: "CANCELLED", point: cancelled.startPointCode },
      ])
      expect(await owner.stop()).toBe(0)
    })
  })
}

describeWith(["postgres", "node"], "the feign server on node", () => {
  test("takes a callback", async () => {
    await using scope = testScope()
    const database = (await scope.use(freshPostgres())).url
    const books = await scope.use(openBooks(database))
    const listen = `127.0.0.1:${await freePort()}`
    const program = await bundle(scope, join(import.meta.dir, "dying-owner.fixture.ts"))
    const command = ["node", program, JSON.stringify({ name: "LMS", database, feign: { listen } })]
    const owner = promised(
      await scope.run(superviseUntilLine({ name: "LMS", command }, (line) => line.includes("ready"))),
    )
    const send = await directSender(scope, "feign", { url: `http://${listen}/` })
    const task = { id: "7", ownerService: "LMS", handlerCode: "LMS_TWO_IN_TASK" }
    expect((await send(messageFor(task, "FINISH", { handlerCode: "X" }))).message).toContain("UNKNOWN_HANDLER")
    // This owner dies at its commit, so the caller cannot know.
    expect((await send(messageFor(task, "FINISH"))).kind).toBe("unknown")
    await owner.exited()
    expect(await books.booked()).toEqual(["7:FINISH"])
  })
})
