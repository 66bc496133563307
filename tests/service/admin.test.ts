import { afterEach, beforeAll, expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { createRequest, eventually, type FakeSite, startFakeSite, suiteScope, unique } from "../support/index.ts"
import { audit, failure, onEachStore } from "./stores.ts"

onEachStore("the operator's ways out", (store) => {
  const scope = suiteScope()
  let site: FakeSite
  beforeAll(async () => void (site = await scope.use(startFakeSite({}, { store }))))
  afterEach(() =>
    [site.owner.finished, site.owner.enter, site.fleet.ask, site.fleet.cancel].forEach((script) => script.always()),
  )

  const issued = async (overrides = {}) => site.reaches(await site.create(overrides), "ISSUED")
  const act = (call: string, task, more = {}) => site.call(call, { taskId: task.id, ...audit, ...more })
  const audited = async (task) =>
    (await site.call("ListTaskEvents", { taskId: task.id })).events.filter(({ actor }) => actor)
  const callbacksOf = (task) => site.owner.callbacks.filter(({ taskId }) => taskId === task.id)
  const failed = async (overrides = {}) => {
    const task = await issued(overrides)
    site.fleet.orders.set(task.id, { state: "FAILED" })
    return (await site.feedback(task, "FAILED")).task
  }

  test("a forced finish goes through the owner, withdraws the order, and holds the carrier until that has ended", async () => {
    const task = await issued()
    const next = await site.create({ vehicleCode: task.vehicleCode })
    site.fleet.cancel.always(409)
    const forced = await act("ForceFinishTask", task, { actualPointCode: "B07" })
    expect(forced.task).toMatchObject({ status: "TASK_STATUS_FINISHED", forced: true, holdsCarrier: true })
    await act("ForceFinishTask", task, { actualPointCode: "B07" })
    expect(callbacksOf(task)).toMatchObject([{ forced: true, actualPointCode: "B07", reason: audit.reason }])
    expect(await audited(task)).toMatchObject([
      { type: "FORCED_FINISH", actor: audit.actor, message: `${audit.reason} (B07)` },
    ])
    expect((await failure(act("ForceCancelTask", task))).reason).toBe("TOO_LATE")

    await eventually(() => site.fleet.cancel.requests.some(({ orderName }) => orderName === task.id))
    expect((await site.get(next)).status).toBe("TASK_STATUS_READY")
    await site.feedback(task, "FINISHED", { actualPointCode: "B07" })
    await site.reaches(next, "ISSUED")
  })

  test("a lost load holds its carrier until an operator releases it", async () => {
    const task = await issued()
    const next = await site.create({ vehicleCode: task.vehicleCode })
    const lost = (await site.feedback(task, "CANCELLED", { picked: true })).task
    expect(lost).toMatchObject({ status: "TASK_STATUS_CANCELLED", attentionReason: "ATTENTION_REASON_LOAD_LOST" })
    expect(callbacksOf(task)).toMatchObject([{ picked: true, actualPointCode: "" }])
    expect((await site.get(task)).allowedOperations).toEqual(["OPERATION_RELEASE_CARRIER", "OPERATION_ACKNOWLEDGE"])
    expect((await site.get(next)).status).toBe("TASK_STATUS_READY")
    await act("ReleaseCarrier", task)
    await act("ReleaseCarrier", task)
    await site.reaches(next, "ISSUED")
    expect(await audited(task)).toHaveLength(1)
  })

  test("a rejected dispatch is retried as it is", async () => {
    site.fleet.dispatch.next(400)
    const task = await site.reaches(await site.create(), "FAILED")
    await act("RetryTask", task)
    expect((await site.reaches(task, "ISSUED")).orderName).toBe(task.id)
    await act("RetryTask", task)
    expect(site.fleet.dispatch.requests.filter(({ orderName }) => orderName === task.id)).toHaveLength(2)
  })

  test("a failed order is replaced only on attestation, and never while the system cannot be asked", async () => {
    const task = await failed()
    expect((await failure(act("RetryTask", task))).reason).toBe("ATTESTATION_NEEDED")
    site.fleet.ask.always(503)
    expect((await failure(act("RetryTask", task, { orderIsDead: true }))).reason).toBe("SYSTEM_UNAVAILABLE")
    site.fleet.ask.always()
    await act("RetryTask", task, { orderIsDead: true, startPointCode: "AISLE_4" })
    expect(await site.reaches(task, "ISSUED")).toMatchObject({ orderName: `${task.id}-2`, startPointCode: "AISLE_4" })
  })

  test("a retry follows an order that lives", async () => {
    const task = await failed()
    site.fleet.orders.set(task.id, { state: "EXECUTING" })
    expect((await act("RetryTask", task, { orderIsDead: true })).task).toMatchObject({
      status: "TASK_STATUS_EXECUTING",
      orderName: task.id,
    })
  })

  test("a vehicle that the owner does not answer is answered by an operator", async () => {
    const task = await issued()
    site.owner.enter.always(new Error("down"))
    const ask = () =>
      site.call("ReportAction", { taskId: task.id, externalEventId: unique("a"), type: "ACTION_TYPE_APPLY_ENTER" })
    expect((await ask()).decision).toBe("ACTION_DECISION_WAIT")
    await act("AnswerAction", task, { decision: "ACTION_DECISION_ALLOW" })
    await act("AnswerAction", task, { decision: "ACTION_DECISION_ALLOW" })
    expect((await ask()).decision).toBe("ACTION_DECISION_ALLOW")
    expect(await audited(task)).toHaveLength(1)
  })

  test("attention is acknowledged until something else happens", async () => {
    const task = await failed()
    const count = async () => (await site.call("GetOverview")).attentionCount ?? 0
    const before = await count()
    expect((await act("AcknowledgeAttention", task)).task).not.toHaveProperty("attention")
    await act("AcknowledgeAttention", task)
    expect(await count()).toBe(before - 1)
    await site.feedback(task, "EXECUTING")
    expect((await site.feedback(task, "FAILED")).task.attentionReason).toBe("ATTENTION_REASON_ORDER_FAILED")
  })

  test("a wrong wave is recalled in one step, after a dry run that changes nothing", async () => {
    const bizId = unique("WAVE")
    const [moving, delivered] = [await issued({ bizId }), await issued({ bizId })]
    await site.call("BatchCreateTasks", {
      requests: Array.from({ length: 700 }, () => createRequest({ bizId, held: true })),
    })
    const other = await issued()
    site.owner.finished.always(new Error("down"))
    await failure(site.feedback(delivered, "FINISHED"))

    const request = { action: "BULK_ACTION_CANCEL", filter: { bizId } }
    const rehearsed = await site.call("ActOnTasks", { ...request, dryRun: true })
    expect((await site.get(moving)).status).toBe("TASK_STATUS_ISSUED")
    const { results } = await site.call("ActOnTasks", { ...request, ...audit })
    expect(results).toEqual(rehearsed.results)
    expect(results.filter(({ changed }) => changed)).toHaveLength(701)
    expect(results.filter(({ errorReason }) => errorReason)).toMatchObject([
      { taskId: delivered.id, errorReason: "TOO_LATE" },
    ])
    await eventually(async () => {
      const cancelled = await site.call("ListTasks", {
        filter: { bizId, statuses: ["TASK_STATUS_CANCELLED"] },
        pageSize: 1000,
      })
      expect(cancelled.tasks).toHaveLength(701)
    })
    expect((await site.get(other)).status).toBe("TASK_STATUS_ISSUED")
    expect(
      (await failure(site.call("ActOnTasks", { action: request.action, filter: {}, ...audit }))).message,
    ).toContain("filter")
  })

  test("retry and acknowledge take a filter too", async () => {
    const bizId = unique("WAVE")
    const tasks = [await failed({ bizId }), await failed({ bizId })]
    const bulk = async (action: string, more = {}) =>
      (await site.call("ActOnTasks", { action, filter: { bizId }, ...audit, ...more })).results
    expect(await bulk("BULK_ACTION_ACKNOWLEDGE")).toMatchObject([{ changed: true }, { changed: true }])
    expect(await bulk("BULK_ACTION_ACKNOWLEDGE")).toBeUndefined()
    const unattested = { errorReason: "ATTESTATION_NEEDED" }
    expect(await bulk("BULK_ACTION_RETRY", { dryRun: true })).toMatchObject([unattested, unattested])
    expect(await bulk("BULK_ACTION_RETRY")).toMatchObject([unattested, unattested])
    expect(await bulk("BULK_ACTION_RETRY", { orderIsDead: true })).toHaveLength(2)
    for (const task of tasks) expect((await site.reaches(task, "ISSUED")).orderName).toBe(`${task.id}-2`)
  })

  test.concurrent("an owner's callbacks are retried in bulk", async () => {
    await using slow = await startFakeSite({ timing: { "back-off": "1h", "max-back-off": "1h" } }, { store })
    slow.owner.finished.always(new Error("down"))
    const tasks = await Promise.all([1, 2, 3].map(async () => slow.reaches(await slow.create(), "ISSUED")))
    for (const task of tasks) await failure(slow.feedback(task, "FINISHED"))
    expect((await slow.call("GetOverview")).owners).toMatchObject([
      { name: "LMS", backlog: 3, health: "PEER_HEALTH_FAILING" },
    ])
    slow.owner.finished.always()
    expect(await slow.call("RetryCallbacks", { ownerService: "LMS", ...audit })).toEqual({ count: 3 })
    for (const task of tasks) await slow.reaches(task, "FINISHED")
    const { throughput, statuses } = await slow.call("GetOverview")
    expect(throughput.reduce((sum, { finished = 0 }) => sum + finished, 0)).toBe(3)
    expect(statuses.filter(({ count }) => count)).toEqual([{ status: "TASK_STATUS_FINISHED", count: 3 }])
  })

  test.concurrent("booking by hand takes two steps, and no callback is made beside the person", async () => {
    await using own = await startFakeSite({ owners: { LMS: { timeout: "1s" } } }, { store })
    own.owner.finished.always(new Error("can never succeed"))
    const task = await own.reaches(await own.create(), "ISSUED")
    await failure(own.feedback(task, "FINISHED"))
    const resolve = (step: string) =>
      own.call("ResolveCallback", { taskId: task.id, ...audit, step, eventId: `${task.id}:FINISH` })
    expect((await failure(resolve("RESOLVE_STEP_CONFIRM"))).reason).toBe("ILLEGAL_TRANSITION")
    expect((await resolve("RESOLVE_STEP_STOP")).task.callbackStopped).toBe(true)
    const calls = own.owner.callbacks.length
    expect((await resolve("RESOLVE_STEP_CONFIRM")).task.status).toBe("TASK_STATUS_FINISHED")
    await resolve("RESOLVE_STEP_CONFIRM")
    expect(own.owner.callbacks).toHaveLength(calls)
    expect((await own.call("ListTaskEvents", { taskId: task.id })).events.at(-1)).toMatchObject({
      type: "BOOKED_BY_HAND",
      actor: audit.actor,
    })
  })

  test.concurrent("a stop that a delivery in flight overtakes says not to book by hand", async () => {
    await using own = await startFakeSite({}, { store })
    const task = await own.reaches(await own.create(), "ISSUED")
    const booking = own.owner.finished.hold()
    const finishing = own.feedback(task, "FINISHED")
    await booking.reached
    const stopping = failure(own.call("ResolveCallback", { taskId: task.id, ...audit, step: "RESOLVE_STEP_STOP" }))
    await eventually(async () => (await own.get(task)).callbackStopped === true)
    booking.open()
    await finishing
    expect((await stopping).reason).toBe("TOO_LATE")
  })

  test.concurrent("a stop that another operator takes back says not to book by hand", async () => {
    await using own = await startFakeSite({}, { store })
    own.owner.finished.always(new Error("down"))
    const task = await own.reaches(await own.create(), "ISSUED")
    await failure(own.feedback(task, "FINISHED"))
    const resolve = (step: string) => own.call("ResolveCallback", { taskId: task.id, ...audit, step })
    const stopping = failure(resolve("RESOLVE_STEP_STOP"))
    await eventually(async () => (await own.get(task)).callbackStopped === true)
    await resolve("RESOLVE_STEP_RESUME")
    expect((await stopping).message).toContain("resumed meanwhile")
  })

  test.concurrent("notices are bounded, and can be dismissed together", async () => {
    await using own = await startFakeSite(
      { "external-systems": { HIK: { driver: "hikrobot", url: "http://127.0.0.1:1" } } },
      { store },
    )
    const send = (body: string) => fetch(`${own.url}/webhooks/HIK`, { method: "POST", body })
    await Promise.all(Array.from({ length: limits.notices + 50 }, () => send("?")))
    await send("the newest")
    const { notices, noticeCount } = await own.call("GetOverview")
    expect([noticeCount, notices[0].raw]).toEqual([limits.notices, "the newest"])
    await own.call("AcknowledgeAttention", { noticeId: notices[1].id, andOlder: true, ...audit })
    expect((await own.call("GetOverview")).notices).toEqual([notices[0]])
  })

  test.concurrent("a task that waits for too long raises attention", async () => {
    await using impatient = await startFakeSite({ "attention-after": { created: "100ms" } }, { store })
    const task = await impatient.create({ held: true })
    await eventually(async () => {
      const { tasks } = await impatient.call("ListTasks", { filter: { attention: true } })
      expect(tasks).toMatchObject([{ id: task.id, attentionReason: "ATTENTION_REASON_OVERDUE" }])
    })
  })
})
