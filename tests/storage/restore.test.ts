import { Database } from "bun:sqlite"
import { describe, expect, test } from "bun:test"
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { findPostgres } from "@nl-task/servers"
import { Effect, Order } from "effect"
import { peersOf, run, runForJson, spawn, start, writeConfig } from "../cli/command-line.ts"
import { failure, onEachStore } from "../service/stores.ts"
import { createRequest, describePostgres, eventually, startFakeSite } from "../support/index.ts"

const postgresTool = async (site, name: string, ...args: Array<string>) => {
  const tool = join(Effect.runSync(findPostgres), name)
  expect(await spawn([tool, "--dbname", site.database, ...args], { cwd: site.folder }).ended).toMatchObject({ code: 0 })
}
const cli = (site, ...args: Array<string>) => run(args, { cwd: site.folder })
const json = async (site, ...args: Array<string>) => (await runForJson([...args, "--json"], { cwd: site.folder }))[0]
const refusedToServe = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) })
const audit = { actor: "ann", reason: "Checked" }

const tools = {
  sqlite: {
    backUp: (site) => json(site, "backup", "--to", "backup"),
    restore: (site) => json(site, "restore", "--from", "backup"),
  },
  postgres: {
    backUp: (site) => postgresTool(site, "pg_dump", "--format=custom", "--file=backup"),
    restore: async (site) => {
      await postgresTool(site, "pg_restore", "--clean", "--single-transaction", "backup")
      return json(site, "restore")
    },
  },
}

const finish = async (site, task) => {
  await site.reaches(task, "ISSUED")
  site.fleet.orders.set(task.id, { state: "FINISHED" })
  await site.feedback(task, "FINISHED")
}
const ordersSent = (site) => site.fleet.dispatch.requests.map(({ orderName }) => orderName)
const lastSequence = async (site, task) =>
  Number((await site.call("ListTaskEvents", { taskId: task.id })).events.at(-1).sequence)

onEachStore("a restore", (store) => {
  const { backUp, restore } = tools[store]

  test.concurrent("sends no finished move again, and gives no id, number or cursor twice", async () => {
    await using site = await startFakeSite({}, { store })
    const closed = await site.create()
    await finish(site, closed)
    await site.call("Pause", audit)
    const [remembered, forgotten] = [await site.create(), await site.create()]
    await backUp(site)

    await site.call("Resume", audit)
    const lost = await site.create()
    for (const task of [remembered, forgotten, lost]) await finish(site, task)
    site.fleet.orders.delete(forgotten.id)
    const cursor = await lastSequence(site, lost)
    await site.kill()

    const calls = () => site.fleet.requests.length + site.owner.callbacks.length
    const callsBefore = calls()
    expect(await restore(site)).toMatchObject({ parked: 2 })
    expect(calls()).toBe(callsBefore)

    await site.start()
    expect((await site.call("GetOverview")).pauses).toMatchObject([{ reason: "Restored from a backup" }])
    expect((await failure(site.get(lost))).reason).toBe("TASK_NOT_FOUND")
    const fresh = await site.create()
    expect(fresh.waitingFor).toMatchObject([{ kind: "WAIT_KIND_PAUSE" }])
    expect(Number(fresh.id)).toBeGreaterThan(Number(lost.id))
    expect(Number(fresh.taskNo.slice(1))).toBeGreaterThan(Number(lost.taskNo.slice(1)))
    for await (const { event } of site.rpc.watchTasks({ cursor: String(cursor) })) {
      if (!event) continue
      expect(event.type).toBe("RESTORED")
      break
    }

    await site.call("Resume", audit)
    await site.reaches(fresh, "ISSUED")
    await site.reaches(remembered, "FINISHED")
    await eventually(() => site.fleet.ask.requests.filter(({ orderName }) => orderName === forgotten.id).length > 0)
    expect((await failure(site.call("RetryTask", { taskId: forgotten.id, ...audit }))).reason).toBe(
      "ATTESTATION_NEEDED",
    )
    expect(await site.get(forgotten)).toMatchObject({ status: "TASK_STATUS_FAILED", out: true })
    expect(ordersSent(site).sort()).toEqual(
      [closed, remembered, forgotten, lost, fresh].map(({ id }) => id).sort(Order.String),
    )
    expect((await site.call("GetOverview")).attentionCount).toBe(1)
  })

  test.concurrent("keeps holds, predecessors, cancel requests and callbacks that are owed", async () => {
    await using site = await startFakeSite({ timing: { "reply-wait": "100ms" } }, { store })
    const held = await site.create({ held: true })
    const successor = await site.create({ predecessorId: held.id })
    const [cancelling, owed] = [await site.reaches(await site.create(), "ISSUED"), await site.create()]
    site.fleet.cancel.always(500)
    site.owner.finished.always(new Error("Not now"))
    await site.call("CancelTask", { taskId: cancelling.id, reason: "Not wanted" })
    await failure(finish(site, owed))
    await backUp(site)
    await site.stop()
    await restore(site)

    site.fleet.cancel.always()
    site.owner.finished.always()
    await site.start()
    expect(await site.reaches(cancelling, "CANCELLED")).toMatchObject({ reason: "Not wanted" })
    await site.reaches(owed, "FINISHED")
    await site.call("Resume", audit)
    for (const { id } of [held, successor]) await site.call("RetryTask", { taskId: id, orderIsDead: true, ...audit })
    expect((await site.reaches(held, "CREATED")).waitingFor).toMatchObject([{ kind: "WAIT_KIND_HOLD" }])
    expect((await site.reaches(successor, "CREATED")).waitingFor).toEqual([
      { kind: "WAIT_KIND_PREDECESSOR", subject: held.id },
    ])
  })

  test.concurrent("is refused while the database is served", async () => {
    await using site = await startFakeSite({}, { store })
    const task = await site.create({ held: true })
    await backUp(site)
    const refused = await cli(site, "restore", ...(store === "sqlite" ? ["--from", "backup"] : []))
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("is in use") })
    expect((await site.get(task)).status).toBe("TASK_STATUS_CREATED")
  })
})

const fill = async (site, batches: number) => {
  const requests = () => Array.from({ length: 1000 }, () => createRequest({ held: true }))
  for (let made = 0; made < batches; made++) await site.rpc.batchCreateTasks({ requests: requests() })
}
const countOf = async (site, status: string) =>
  (await site.rpc.getOverview()).statuses.find((count) => count.status === `TASK_STATUS_${status}`).count

describePostgres("a restore on PostgreSQL that is killed half-way", () => {
  test("leaves a database that is not served until it is run again", async () => {
    await using site = await startFakeSite({ "external-systems": { ACS: { query: "none" } } }, { store: "postgres" })
    await fill(site, 1)
    await site.stop()
    await using sql = new Bun.SQL(site.database, { max: 2 })
    // The oldest task is restored last, so a lock on its row stops the restore in its last batch.
    await sql.begin(async (holder) => {
      await holder`select from task_state order by id limit 1 for update`
      await using restoring = start(["restore", "--shared-database"], { cwd: site.folder })
      await eventually(async () => (await sql`select 1 from task_state where bucket like 'FAILED/%'`).length > 0)
      await restoring.stop("SIGKILL")
    })
    expect(await cli(site, "serve")).toMatchObject(refusedToServe("has not finished"))

    expect(await json(site, "restore", "--shared-database")).toEqual({ parked: 1000 })
    await site.start()
    expect([await countOf(site, "FAILED"), (await site.rpc.getOverview()).attentionCount]).toEqual([1000, 1000])
  })
})

describe.concurrent("a SQLite backup", () => {
  const countIn = (file: string, query = "select count(*) from task") => {
    using copy = new Database(file, { readonly: true })
    return copy.query(query).values()[0][0]
  }
  const filesOf = (site, part: string) => readdirSync(site.folder).filter((name) => name.includes(part))

  test("that is made under load is whole, private, and has all that was acknowledged before", async () => {
    await using site = await startFakeSite()
    await fill(site, 2)
    let made
    const backingUp = json(site, "backup", "--to", "backups/").then((result) => (made = result))
    while (!made) await Promise.race([backingUp, site.create({ held: true })])
    const file = join(site.folder, made.file)
    expect(readdirSync(join(site.folder, "backups"))).toEqual([expect.stringMatching(/^tasks-\d{8}T[\d.]+Z\.db$/)])
    expect(statSync(file).mode & 0o777).toBe(0o600)
    expect(countIn(file)).toBeGreaterThan(2000)
    expect(countIn(file, `select state ->> '$.tally."CREATED/LMS/ACS"' from site`)).toBe(countIn(file))
    expect(await cli(site, "backup", "--to", file)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("exists"),
    })
  })

  test("that is copied into place, even beside a stale -wal, is not served until it is restored", async () => {
    await using site = await startFakeSite()
    const kept = await site.create({ held: true })
    await tools.sqlite.backUp(site)
    const lost = await site.create({ held: true })
    await site.kill()
    expect(statSync(join(site.folder, "tasks.db-wal")).size).toBeGreaterThan(0)
    copyFileSync(join(site.folder, "backup"), join(site.folder, "tasks.db"))

    expect(await cli(site, "serve")).toMatchObject(refusedToServe("is a backup"))
    await json(site, "restore", "--from", "tasks.db")
    await site.start()
    expect((await site.get(kept)).attentionReason).toBe("ATTENTION_REASON_RESTORED")
    expect((await failure(site.get(lost))).reason).toBe("TASK_NOT_FOUND")
  })

  test("replaces a database without destroying it, also one that is unreadable", async () => {
    await using site = await startFakeSite()
    await tools.sqlite.backUp(site)
    const backup = readFileSync(join(site.folder, "backup"))
    await site.create({ held: true })
    await site.kill()
    expect(countIn((await tools.sqlite.restore(site)).replaced)).toBe(1)

    writeFileSync(join(site.folder, "tasks.db"), "garbage".repeat(1000))
    expect(readFileSync((await tools.sqlite.restore(site)).replaced, "utf8")).toStartWith("garbage")
    expect(readFileSync(join(site.folder, "backup")).equals(backup)).toBe(true)
    await site.start()
    expect(await countOf(site, "CREATED")).toBe(0)
  })

  test("of a site on mq is restored without a word to the broker", async () => {
    await using site = await startFakeSite()
    await site.create({ held: true })
    await tools.sqlite.backUp(site)
    let connections = 0
    using broker = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { open: () => connections++, data() {} } })
    const mq = { "callback-type": "mq", pulsar: { url: `pulsar://127.0.0.1:${broker.port}` } }
    const config = writeConfig(site.folder, { ...peersOf(site), ...mq, database: "sqlite:new.db" }, "mq.yaml")
    expect([await json(site, "restore", "--from", "backup", "-c", config), connections]).toEqual([{ parked: 1 }, 0])
  })

  test("that is cut short, or is some other file, is refused and changes nothing", async () => {
    await using site = await startFakeSite()
    await fill(site, 1)
    await tools.sqlite.backUp(site)
    await site.stop()
    writeFileSync(join(site.folder, "short"), readFileSync(join(site.folder, "backup")).subarray(0, 200_000))
    writeFileSync(join(site.folder, "empty"), "")
    for (const from of ["short", "empty", "nl-task.yaml", "missing"]) {
      expect(await cli(site, "restore", "--from", from)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(from),
      })
    }
    expect([filesOf(site, "partial"), filesOf(site, "replaced")]).toEqual([[], []])
    expect(countIn(join(site.folder, "tasks.db"))).toBe(1000)
  })

  test("can be restored again after a restore was killed, on a machine that has no database", async () => {
    await using site = await startFakeSite()
    await fill(site, 5)
    await tools.sqlite.backUp(site)
    writeConfig(site.folder, { ...peersOf(site), database: "sqlite:new.db" }, "new.yaml")
    const args = ["restore", "--from", "backup", "--config", "new.yaml"]
    await using restoring = start(args, { cwd: site.folder })
    const database = join(site.folder, "new.db")
    await eventually(() => filesOf(site, "partial-wal").length > 0 || existsSync(database), { intervalMs: 1 })
    await restoring.stop("SIGKILL")
    const unparked = "select count(*) from task_state where bucket not like 'FAILED/%'"
    expect(existsSync(database) ? countIn(database, unparked) : 0).toBe(0)

    expect(await json(site, ...args)).toMatchObject({ parked: 5000 })
    expect([countIn(database), countIn(database, unparked)]).toEqual([5000, 0])
  })
})
