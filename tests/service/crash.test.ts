import { expect, test } from "bun:test"
import { eventually, startFakeFleet, startFakeSite, startNlTask } from "../support/index.ts"
import { audit, failure, onEachStore } from "./stores.ts"

const quickLeases = { owners: { LMS: { timeout: "3s" } }, "external-systems": { ACS: { timeout: "3s" } } }

onEachStore("a restart", (store) => {
  test.concurrent("after SIGKILL in each open state loses nothing and sends nothing twice", async () => {
    await using site = await startFakeSite({ ...quickLeases, "attention-after": { failures: 1000 } }, { store })
    const { fleet, owner } = site
    const issued = async () => site.reaches(await site.create(), "ISSUED")
    const hangs = (call: Promise<unknown>) => void call.catch(() => {})

    const tasks = {
      CREATED: await site.create({ held: true }),
      ISSUED: await issued(),
      EXECUTING: await issued(),
      FAILED: await issued(),
      FINISHED_CALLBACK_PENDING: await issued(),
      CANCEL_CALLBACK_PENDING: await issued(),
      CANCEL_PENDING_EXTERNAL: await issued(),
      READY: undefined,
      ISSUING: undefined,
    }
    await site.call("Pause", { scope: { pointPrefix: "PAUSED" }, ...audit })
    tasks.READY = await site.create({ endPointCode: "PAUSED" })
    await site.feedback(tasks.EXECUTING, "EXECUTING")
    await site.feedback(tasks.FAILED, "FAILED")
    // Each of these has a call in flight when the process dies.
    for (const script of [owner.finished, owner.cancelled, fleet.cancel]) script.hang()
    hangs(site.feedback(tasks.FINISHED_CALLBACK_PENDING, "FINISHED"))
    hangs(site.feedback(tasks.CANCEL_CALLBACK_PENDING, "CANCELLED"))
    hangs(site.call("CancelTask", { taskId: tasks.CANCEL_PENDING_EXTERNAL.id }))
    fleet.ask.hang()
    const dispatch = fleet.dispatch.hold()
    tasks.ISSUING = await site.create()
    await dispatch.reached
    for (const [status, task] of Object.entries(tasks)) await site.reaches(task, status)

    await site.kill()
    dispatch.open()
    await site.start()
    for (const [status, task] of Object.entries(tasks))
      expect((await site.get(task)).status).toBe(`TASK_STATUS_${status}`)

    for (const script of [owner.finished, owner.cancelled, fleet.cancel, fleet.ask]) script.always()
    await site.call("IssueTask", { taskId: tasks.CREATED.id })
    await site.call("Resume", { scope: { pointPrefix: "PAUSED" }, ...audit })
    for (const task of [tasks.CREATED, tasks.READY, tasks.ISSUING]) await site.reaches(task, "ISSUED")
    for (const task of [tasks.CREATED, tasks.READY, tasks.ISSUING, tasks.ISSUED, tasks.EXECUTING, tasks.FAILED])
      await site.feedback(task, "FINISHED")

    for (const [status, task] of Object.entries(tasks)) {
      const [end, event] = status.startsWith("CANCEL") ? ["CANCELLED", "CANCEL"] : ["FINISHED", "FINISH"]
      await site.reaches(task, end)
      expect(fleet.dispatch.requests.filter(({ orderName }) => orderName === task.id)).toHaveLength(1)
      const events = owner.callbacks.filter(({ taskId }) => taskId === task.id).map(({ eventId }) => eventId)
      expect(new Set(events)).toEqual(new Set([`${task.id}:${event}`]))
    }
  })

  test.concurrent("after SIGKILL parks a dispatch that the system does not know, rather than guess", async () => {
    await using site = await startFakeSite(quickLeases, { store })
    const dispatch = site.fleet.dispatch.hold()
    const task = await site.create()
    await dispatch.reached
    await site.kill()
    await site.start()
    expect((await site.reaches(task, "FAILED")).attentionReason).toBe("ATTENTION_REASON_ORDER_UNKNOWN")
    expect(site.fleet.dispatch.requests).toHaveLength(1)
  })

  test.concurrent("by SIGTERM first finishes the calls in flight", async () => {
    // This system cannot be asked, so a result that was dropped would park the task.
    await using site = await startFakeSite({ "external-systems": { ACS: { query: "none", timeout: "1m" } } }, { store })
    const dispatch = site.fleet.dispatch.hold()
    const task = await site.create()
    await dispatch.reached
    const stopping = site.stop()
    await eventually(() => site.logs().includes("stopping"))
    dispatch.open()
    await stopping
    await site.start()
    expect((await site.get(task)).status).toBe("TASK_STATUS_ISSUED")
  })

  test.concurrent("with other declarations about a system takes its open tasks along", async () => {
    const system = { "ask-after": "50ms", "max-in-flight": 2 }
    await using site = await startFakeSite({ "external-systems": { ACS: system } }, { store })
    const declare = async (more: object, settings = {}) => {
      site.configure({ "external-systems": { ACS: { ...site.fleet.settings, ...system, ...more } }, ...settings })
      await site.restart()
    }
    const tasks = await Promise.all([1, 2, 3, 4].map(async () => site.reaches(await site.create(), "ISSUED")))
    await declare({ query: "none" }, { "attention-after": { issued: "1s" } })
    await eventually(async () => (await site.call("GetOverview")).attentionCount === 4)

    await declare({})
    for (const { id } of tasks) site.fleet.orders.set(id, { state: "FINISHED" })
    for (const task of tasks) await site.reaches(task, "FINISHED")
  })

  test.concurrent("that adds a system leaves its tasks in good hands on a replica that does not know it yet", async () => {
    await using added = await startFakeFleet()
    await using site = await startFakeSite(
      { "external-systems": { WCS: { ...added.settings, "ask-after": "300ms", cap: 1 } } },
      { store },
    )
    await using old = await startNlTask({
      database: site.database,
      owners: { LMS: site.owner.settings },
      "external-systems": { ACS: site.fleet.settings },
    })
    const task = await site.reaches(await site.create({ externalSystem: "WCS" }), "ISSUED")
    const next = await site.create({ externalSystem: "WCS", held: true })
    await site.stop()
    expect((await old.call("IssueTask", { taskId: next.id })).task.waitingFor).toMatchObject([
      { kind: "WAIT_KIND_SYSTEM_CAP" },
    ])
    await old.feedback(task, "EXECUTING")
    await site.start()
    added.orders.set(task.id, { state: "FINISHED" })
    await site.reaches(task, "FINISHED")
    await site.reaches(next, "ISSUED")
  })

  test.concurrent("is refused without an owner or system that has open tasks", async () => {
    await using site = await startFakeSite({}, { store })
    const task = await site.reaches(await site.create(), "ISSUED")
    const others = { owners: { WMS: site.owner.settings }, "external-systems": { WCS: site.fleet.settings } }
    await site.stop()
    site.configure(others)
    expect((await failure(site.start())).message).toMatch(
      /nl.task.owners.LMS: is missing, but has 1 open.*external-systems.ACS/s,
    )

    site.configure({})
    await site.start()
    await site.feedback(task, "FINISHED")
    site.configure(others)
    await site.restart()
    expect((await site.get(task)).status).toBe("TASK_STATUS_FINISHED")
  })
})
