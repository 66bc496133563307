import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { openDatabase } from "@nl-task/sql"
import { sql } from "kysely"
import { purgeJob, unneeded } from "../../services/task/src/engine/purge.ts"
import { loadSettings } from "../../services/task/src/config/load.ts"
import { openBeside, quietWriter } from "../../services/task/src/upkeep/index.ts"
import { peersOf, run, runForJson } from "../cli/command-line.ts"
import { failure, onEachStore } from "../service/stores.ts"
import { createRequest, eventually, startFakeSite, startNlTask, testScope } from "../support/index.ts"

const audit = { actor: "ann", reason: "Checked" }
const lines = (site, ...args: Array<string>) => runForJson(args, { cwd: site.folder })
const purge = async (site, ...args: Array<string>) => (await lines(site, "purge", "--json", ...args))[0]
const purgeAll = (site) => purge(site, "--older-than", "1ms", "--without-export")
const idsOf = (tasks) => tasks.map(({ id }) => id).sort()
const stored = async (site) => idsOf((await site.rpc.listTasks({ pageSize: 1000 })).tasks)

const finished = async (site, overrides = {}) => {
  const task = await site.reaches(await site.create(overrides), "ISSUED")
  return (await site.feedback(task, "FINISHED", { payload: { weight: 12.5 } })).task
}

const cancelledWave = async (site, length: number) => {
  const requests = Array.from({ length }, () => createRequest({ held: true, bizType: "WAVE" }))
  await site.rpc.batchCreateTasks({ requests })
  await site.call("ActOnTasks", { action: "BULK_ACTION_CANCEL", filter: { bizType: "WAVE" }, ...audit })
  const open = { bizType: "WAVE", statuses: ["TASK_STATUS_CANCEL_CALLBACK_PENDING"] }
  await eventually(async () => (await site.rpc.listTasks({ filter: open })).tasks.length === 0)
}

const query = async (site, text: string) => {
  await using scope = testScope()
  return (await sql.raw(text).execute((await scope.run(openDatabase(site.database))).db)).rows
}

/** The overview's counts are kept apart from the tasks, and must agree with them. */
const expectExactCounts = async (site) => {
  const { tasks } = await site.rpc.listTasks({ pageSize: 1000 })
  const { statuses, attentionCount } = await site.rpc.getOverview()
  for (const { status, count } of statuses) expect(tasks.filter((task) => task.status === status)).toHaveLength(count)
  expect(tasks.filter(({ attention }) => attention)).toHaveLength(attentionCount)
}

onEachStore("retention", (store) => {
  test.concurrent("export writes each closed task with its whole history, and purge takes just those", async () => {
    await using site = await startFakeSite({}, { store })
    const request = { requestId: "R1", requestPayload: { lot: "批次\n7" } }
    const [done, open] = [await finished(site, request), await site.create({ held: true })]
    await cancelledWave(site, 250)
    const { events } = await site.call("ListTaskEvents", { taskId: done.id })

    const exported = await lines(site, "export")
    expect(exported).toHaveLength(251)
    expect(exported[0]).toEqual({ task: done, events })
    expect(await lines(site, "export", "--older-than", "1h")).toEqual([])
    expect(await purge(site, "--older-than", "1h", "--without-export")).toMatchObject({ purged: 0 })
    expect(await purge(site, "--older-than", "1ms", "--dry-run")).toMatchObject({ purged: 251 })
    for (const args of [[], ["--export", "nl-task.yaml"]]) {
      expect((await run(["purge", "--older-than", "1ms", ...args], { cwd: site.folder })).code).toBeGreaterThan(0)
    }
    expect(await stored(site)).toHaveLength(252)

    expect(await purge(site, "--older-than", "1ms", "--export", "gone.jsonl")).toMatchObject({ purged: 251, kept: 0 })
    expect(Bun.JSONL.parse(readFileSync(join(site.folder, "gone.jsonl"), "utf8"))).toEqual(exported)
    const left = "select id from task union all select id from task_state union all select task_id from task_event"
    expect((await query(site, left)).map(({ id }) => String(id))).toEqual([open.id, open.id, open.id])
    await expectExactCounts(site)
    expect((await site.call("CreateTask", createRequest(request))).replayed).toBeUndefined()
  })

  test.concurrent("keeps a task while it is out, needs attention, or is needed by an open one", async () => {
    await using site = await startFakeSite({}, { store })
    site.fleet.cancel.always(409)
    const forced = await site.reaches(await site.create(), "ISSUED")
    await site.call("ForceCancelTask", { taskId: forced.id, ...audit })
    await site.reaches(forced, "CANCELLED")
    const contradicted = await finished(site)
    await site.feedback(contradicted, "CANCELLED")
    const predecessor = await site.reaches(await site.create(), "ISSUED")
    const successor = await site.create({ held: true, predecessorId: predecessor.id })
    await site.feedback(predecessor, "FINISHED")
    await finished(site)

    expect(await purgeAll(site)).toMatchObject({ purged: 1, kept: 3 })
    expect(await stored(site)).toEqual(idsOf([forced, contradicted, predecessor, successor]))
    await expectExactCounts(site)

    await site.feedback(forced, "CANCELLED")
    await site.call("AcknowledgeAttention", { taskId: contradicted.id, ...audit })
    await site.call("CancelTask", { taskId: successor.id })
    await using scope = testScope()
    const beside = await scope.run(openBeside(site.database))
    const ids = (await stored(site)).map(Number)
    await eventually(async () => {
      const tasks = await scope.run(beside.lookups.tasks(ids))
      expect(await scope.run(unneeded(beside.lookups, tasks))).toEqual(tasks)
    })
    expect(await purgeAll(site)).toMatchObject({ purged: 4, kept: 0 })
    expect(await stored(site)).toEqual([])
    await expectExactCounts(site)
  })

  test.concurrent("counts age from the close, and drops old minutes of throughput", async () => {
    await using site = await startFakeSite({}, { store })
    const [closedLongAgo, createdLongAgo] = [await finished(site), await finished(site)]
    // Two days pass for the first. Of the second, only the creation is that old.
    const earlierMs = 2 * 86_400_000
    for (const { id } of [closedLongAgo, createdLongAgo]) {
      const [{ state }] = await query(site, `select state from task_state where id = ${id}`)
      const since = JSON.parse(state).since - (id === closedLongAgo.id ? earlierMs : 0)
      await query(
        site,
        `update task_state set state = '${JSON.stringify({ ...JSON.parse(state), since })}' where id = ${id}`,
      )
      const oldId = Number(id) - earlierMs * 1000
      await query(site, `update task set id = ${oldId}, spec = replace(spec, '${id}', '${oldId}') where id = ${id}`)
      await query(site, `update task_state set id = ${oldId} where id = ${id}`)
    }
    const recent = Date.now() - 7_200_001
    const minutes = [recent, ...Array.from({ length: 1500 }, (_, index) => Date.now() - earlierMs - index * 60_000)]
    await query(site, `insert into throughput values ${minutes.map((minute) => `(${minute}, 1, 0, 1)`).join()}`)

    expect(await purge(site, "--older-than", "1d", "--without-export")).toMatchObject({ purged: 1, kept: 0 })
    expect(await query(site, "select task_no from task")).toEqual([{ task_no: createdLongAgo.taskNo }])
    expect(await query(site, `select minute from throughput where minute <= ${recent}`)).toEqual([{ minute: recent }])
  })

  test.concurrent("keeps a task whose history has grown since it was read for export", async () => {
    await using site = await startFakeSite({}, { store })
    await using scope = testScope()
    const [quiet, late] = [await finished(site), await finished(site)]
    const beside = await scope.run(openBeside(site.database))
    const writer = await scope.run(quietWriter(await scope.run(loadSettings(site.configFile, {})), beside))
    const read = await scope.run(beside.lookups.tasks([Number(quiet.id), Number(late.id)]))
    await site.feedback(late, "EXECUTING")
    expect(await scope.run(writer.submit(purgeJob(read)))).toBe(1)
    expect(await stored(site)).toEqual([late.id])
  })

  test.concurrent("the setting purges while two processes work on the site", async () => {
    const retention = { "purge-after": "1ms", every: "20ms" }
    await using site = await startFakeSite({ retention }, { store })
    await using replica = await startNlTask({ ...peersOf(site), database: site.database, retention })
    const open = await replica.create({ held: true })
    await Promise.all([cancelledWave(site, 300), finished(replica)])
    await eventually(async () => expect(await stored(replica)).toEqual([open.id]))
    for (const process of [site, replica]) await expectExactCounts(process)
    await replica.call("IssueTask", { taskId: open.id })
    await site.feedback(await site.reaches(open, "ISSUED"), "FINISHED")
    await eventually(async () => (await failure(replica.get(open))).reason === "TASK_NOT_FOUND")
    expect(site.logs() + replica.logs()).toContain("Closed tasks were purged")
  })
})
