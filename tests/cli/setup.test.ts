import { beforeAll, describe, expect, test } from "bun:test"
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import {
  describePostgres,
  describePulsar,
  type FakeSite,
  freshPostgres,
  sharedPulsar,
  startFakeFleet,
  startFakeOwner,
  startFakeSite,
  suiteScope,
  temporaryFolder,
} from "../support/index.ts"
import { main, peersOf, run, runForJson, spawn, start, writeConfig } from "./command-line.ts"

const scope = suiteScope()
let site: FakeSite
beforeAll(async () => void (site = await scope.use(startFakeSite())))

const folderWith = async (settings: object) => {
  const cwd = (await scope.use(temporaryFolder())).path
  writeConfig(cwd, { ...peersOf(site), ...settings })
  return { cwd }
}

describe.concurrent("init", () => {
  test("writes a private file that passes the check and serves, and never writes over it", async () => {
    const cwd = (await scope.use(temporaryFolder())).path
    const file = join(cwd, "nl-task.yaml")
    await Promise.all([run(["init"], { cwd }), run(["init", "--config", "other/site.yaml"], { cwd })])
    const text = readFileSync(file, "utf8")
    expect(statSync(file).mode & 0o777).toBe(0o600)
    const tokens = (text + readFileSync(join(cwd, "other/site.yaml"), "utf8")).match(/\b[\da-f]{48}\b/g)
    expect(new Set(tokens).size).toBe(10)

    expect(await run(["init"], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining("it exists") })
    expect(readFileSync(file, "utf8")).toBe(text)
    expect(await runForJson(["check", "--offline", "--json"], { cwd })).toMatchObject([{ ok: true }])

    const env = { NL_TASK_GRPC_LISTEN: "127.0.0.1:0", NL_TASK_HTTP_LISTEN: "127.0.0.1:0" }
    await using server = start(["serve"], { cwd, env })
    await server.says('"ready"')
    const { grpc } = JSON.parse(server.seen.stdout).annotations
    const [overview] = await runForJson(["overview", "--json", "-c", file, "--address", grpc])
    expect(overview).toMatchObject({ caller: "operator", canOperate: true })
    expect(await server.stop()).toMatchObject({ code: 0, stderr: "" })
  })
})

describe.concurrent("check", () => {
  test("passes a good site, and creates nothing", async () => {
    const options = await folderWith({ database: "sqlite:data/tasks.db", retention: { "purge-after": "3m" } })
    expect(await runForJson(["check", "--json"], options)).toEqual([
      { ok: true, subject: "configuration", message: expect.stringContaining("purged 3m after") },
      { ok: true, subject: "database", message: expect.stringContaining("no site yet") },
      { ok: true, subject: "owner LMS (grpc)", message: `${site.owner.target} answers` },
      { ok: true, subject: "system ACS", message: expect.stringContaining(site.fleet.url) },
    ])
    expect(readdirSync(options.cwd)).toEqual(["nl-task.yaml"])
    expect(site.fleet.dispatch.requests).toEqual([])
  })

  test("names everything that is wrong, with advice", async () => {
    const [owner, fleet] = [await scope.use(startFakeOwner()), await scope.use(startFakeFleet())]
    await owner.stop()
    fleet.stop()
    const options = await folderWith({ ...peersOf({ owner, fleet }), database: "sqlite:nl-task.yaml" })
    const { code, stdout, stderr } = await run(["check"], options)
    expect([code, stderr]).toEqual([1, expect.stringContaining("3 checks failed")])
    expect(stdout).toMatch(/^FAILED +database .*not a database.*Check nl.task.database/m)
    expect(stdout).toMatch(/^FAILED +owner LMS .*Start the owner/m)
    expect(stdout).toMatch(/^FAILED +system ACS .*Start the system/m)
  })

  test("sees open tasks of an owner that the file has lost", async () => {
    await site.create({ held: true })
    const options = await folderWith({ database: site.database, owners: { WMS: site.owner.settings } })
    expect((await run(["check"], options)).stdout).toMatch(/FAILED +database +nl.task.owners.LMS: is missing/)
  })
})

describePostgres("check on PostgreSQL", () => {
  test("does not migrate", async () => {
    await using database = await freshPostgres()
    const [, finding] = await runForJson(["check", "--json"], await folderWith({ database: database.url }))
    expect(finding).toMatchObject({ ok: true, message: expect.stringContaining("no site yet") })
    await using sql = new Bun.SQL(database.url)
    expect([...(await sql`select tablename from pg_tables where schemaname = 'public'`)]).toEqual([])
  })
})

describePulsar("check on mq", () => {
  test("asks the broker, and leaves stdout to JSON", async () => {
    const options = await folderWith({ "callback-type": "mq", pulsar: { url: await sharedPulsar() } })
    expect(await runForJson(["check", "--json"], options)).toContainEqual(
      expect.objectContaining({ ok: true, subject: "broker for LMS" }),
    )
  })
})

test("demo hands on its arguments and gives back the exit code", async () => {
  const { code, stderr } = await run(["demo", "--callback-type", "smoke"])
  expect([code, stderr]).toEqual([1, expect.stringContaining('"smoke"')])
})

describe.concurrent("serve ends with a plain message", () => {
  test.each([
    ["a bad configuration", 2, () => ({ "callback-type": "smoke" }), "nl.task.callback-type"],
    ["a gRPC port in use", 1, () => ({ grpc: { listen: site.grpc } }), "Cannot listen"],
    ["an HTTP port in use", 1, () => ({ http: { listen: site.http } }), "Cannot listen"],
    ["a database that cannot be opened", 4, () => ({ database: "sqlite:nl-task.yaml" }), "Cannot open"],
  ])("for %s", async (_, expected, settings, words) => {
    const { code, stdout, stderr } = await run(["serve"], await folderWith(settings()))
    expect([code, stderr]).toEqual([expected, expect.stringContaining(words)])
    expect(stdout + stderr).not.toMatch(/\.ts:\d/)
  })

  test("for no configuration", async () => {
    const { code, stderr } = await run(["serve"], { cwd: (await scope.use(temporaryFolder())).path })
    expect([code, stderr]).toEqual([2, expect.stringContaining('"nl-task init"')])
  })
})

test("a client command loads none of the service's modules", async () => {
  const preload = join(site.folder, "modules.ts")
  writeFileSync(preload, 'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")))')
  const env = { NL_TASK_ADDRESS: site.grpc }
  const { stderr } = await spawn([process.execPath, "--preload", preload, main, "list"], { env }).ended
  expect(stderr).toContain("cli/commands/read.ts")
  expect(stderr).not.toMatch(/src\/(engine|store|api|upkeep)\/|node_modules\/(kysely|yaml|jsonata|pg)\//)
})
