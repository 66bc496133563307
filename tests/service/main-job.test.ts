import { afterEach, beforeAll, expect, test } from "bun:test"
import {
  createRequest,
  eventually,
  type FakeSite,
  startFakeFleet,
  startFakeSite,
  suiteScope,
  unique,
} from "../support/index.ts"
import { failure, onEachStore } from "./stores.ts"

onEachStore("the main job", (store) => {
  const scope = suiteScope()
  let site: FakeSite
  beforeAll(async () => void (site = await scope.use(startFakeSite({}, { store }))))
  afterEach(() => site.owner.finished.always())

  const history = async (task, on = site) => (await on.call("ListTaskEvents", { taskId: task.id })).events
  const callbacksOf = (task) => site.owner.callbacks.filter(({ taskId }) => taskId === task.id)
  const dispatchesOf = (task) => site.fleet.dispatch.requests.filter(({ orderName }) => orderName === task.id)
  const issued = async (overrides = {}) => site.reaches(await site.create(overrides), "ISSUED")

  test("a task goes from its creation to FINISHED", async () => {
    const task = await issued({ requestPayload: { lot: "批次-7" }, dispatchPayload: { speed: 2 } })
    expect(task.taskNo).toMatch(/^T20\d{6}\d{4}$/)
    expect(dispatchesOf(task)).toHaveLength(1)
    expect(dispatchesOf(task)[0].body).toMatchObject({ id: task.id, bizId: task.bizId, dispatchPayload: { speed: 2 } })
    expect(dispatchesOf(task)[0].body).not.toHaveProperty("requestPayload")

    await site.feedback(task, "EXECUTING")
    const reply = await site.feedback(task, "FINISHED", { payload: { weight: 12.5 } })
    expect(reply.task).toMatchObject({
      status: "TASK_STATUS_FINISHED",
      callbackStatus: "CALLBACK_STATUS_SUCCESS",
      resultPayload: { weight: 12.5 },
    })
    expect(callbacksOf(task)).toMatchObject([
      {
        eventId: `${task.id}:FINISH`,
        eventType: "EVENT_TYPE_FINISH",
        payload: { weight: 12.5 },
        requestPayload: { lot: "批次-7" },
        actualPointCode: task.endPointCode,
      },
    ])
    expect((await site.call("GetTask", { taskId: task.id, brief: true })).task).toEqual({
      ...reply.task,
      requestPayload: undefined,
      dispatchPayload: undefined,
      resultPayload: undefined,
    })
    const events = await history(task)
    expect(events.map(({ status }) => status.replace("TASK_STATUS_", ""))).toEqual([
      "CREATED",
      "READY",
      "ISSUING",
      "ISSUED",
      "EXECUTING",
      "FINISHED_CALLBACK_PENDING",
      "FINISHED",
    ])
    expect(JSON.parse(events[5].raw)).toMatchObject({ type: "FEEDBACK_TYPE_FINISHED", payload: { weight: 12.5 } })
  })

  test("a cancel goes through the external system, then the owner", async () => {
    const task = await issued()
    const { task: cancelled } = await site.rpc.cancelTask({ taskNo: task.taskNo.toLowerCase(), reason: "wrong lot" })
    expect(cancelled.status).toBe("TASK_STATUS_CANCELLED")
    expect(site.fleet.orders.get(task.id)?.state).toBe("CANCELLED")
    expect(callbacksOf(task)).toMatchObject([{ eventId: `${task.id}:CANCEL`, reason: "wrong lot" }])
    expect((await site.call("CancelTask", { taskId: task.id })).task.status).toBe("TASK_STATUS_CANCELLED")
    expect(callbacksOf(task)).toHaveLength(1)
  })

  test("a refused cancel is told to the caller, and the move goes on", async () => {
    const task = await issued()
    site.fleet.cancel.next(409)
    expect(await failure(site.rpc.cancelTask({ taskId: task.id }))).toMatchObject({
      code: "FAILED_PRECONDITION",
      reason: "CANCEL_REFUSED",
    })
    expect((await site.feedback(task, "FINISHED")).task.status).toBe("TASK_STATUS_FINISHED")
    expect(await failure(site.rpc.cancelTask({ taskId: task.id }))).toMatchObject({ reason: "TOO_LATE" })
  })

  test("a held task waits for IssueTask", async () => {
    const task = await site.create({ held: true })
    expect(task).toMatchObject({ status: "TASK_STATUS_CREATED", waitingFor: [{ kind: "WAIT_KIND_HOLD" }] })
    await issued()
    expect(dispatchesOf(task)).toEqual([])
    await site.call("IssueTask", { taskId: Number(task.id) })
    await site.reaches(task, "ISSUED")
    await site.call("IssueTask", { taskId: task.id })
    expect(dispatchesOf(task)).toHaveLength(1)
  })

  test("a failing owner leaves the task pending, and it settles after recovery", async () => {
    const task = await issued()
    site.owner.finished.always(new Error("stock table locked"))
    const error = await failure(site.feedback(task, "FINISHED"))
    expect(error).toMatchObject({ status: 503, reason: "CALLBACK_FAILED" })
    expect(error.message).toMatch(/feedback is recorded.*stock table locked/)
    await eventually(async () =>
      expect(await site.get(task)).toMatchObject({
        status: "TASK_STATUS_FINISHED_CALLBACK_PENDING",
        callbackStatus: "CALLBACK_STATUS_FAILED",
        attentionReason: "ATTENTION_REASON_CALLBACK_FAILING",
      }),
    )
    site.owner.finished.always()
    expect(await site.reaches(task, "FINISHED")).not.toHaveProperty("attention")
    expect(new Set(callbacksOf(task).map(({ eventId }) => eventId))).toEqual(new Set([`${task.id}:FINISH`]))
  })

  test("feedback is applied once, however many copies race", async () => {
    const task = await issued()
    const replies = await Promise.all(
      Array.from({ length: 20 }, () => site.feedback(task, "FINISHED", { externalEventId: "e1" })),
    )
    expect(replies.filter(({ duplicate }) => !duplicate)).toHaveLength(1)
    expect(callbacksOf(task)).toHaveLength(1)
    expect((await history(task)).filter(({ type }) => type === "FEEDBACK")).toHaveLength(1)
  })

  test("a confirmation settles only its own event", async () => {
    const task = await issued()
    const confirm = (event: string) =>
      site.call("ReceiveCallbackResult", {
        taskId: task.id,
        eventId: `${task.id}:${event}`,
        result: "CALLBACK_STATUS_SUCCESS",
      })
    expect(await failure(confirm("FINISH"))).toMatchObject({ reason: "WRONG_EVENT" })
    site.owner.finished.always(new Error("down"))
    await failure(site.feedback(task, "FINISHED"))
    expect(await failure(confirm("CANCEL"))).toMatchObject({ reason: "WRONG_EVENT" })
    expect((await confirm("FINISH")).task.status).toBe("TASK_STATUS_FINISHED")
    expect((await confirm("FINISH")).task.status).toBe("TASK_STATUS_FINISHED")
  })

  test("a request_id gives one task, whatever the order of payload keys, and refuses other content", async () => {
    const request = createRequest({ requestId: unique("请求"), requestPayload: { a: 1, b: { c: 2, d: 3 } } })
    const replies = await Promise.all(Array.from({ length: 20 }, () => site.call("CreateTask", request)))
    expect(new Set(replies.map(({ task }) => task.id)).size).toBe(1)
    expect(replies.filter(({ replayed }) => !replayed)).toHaveLength(1)
    const reordered = await site.rpc.createTask({ ...request, requestPayload: { b: { d: 3, c: 2 }, a: 1 } })
    expect(reordered).toMatchObject({ replayed: true, task: { id: replies[0].task.id } })
    expect(await failure(site.rpc.createTask({ ...request, priority: 2 }))).toMatchObject({
      code: "ALREADY_EXISTS",
      reason: "REQUEST_ID_REUSED",
    })
  })

  test("without a request_id, an identical request repeats an open task, never a finished one", async () => {
    const request = createRequest()
    const first = await issued(request)
    expect(await site.call("CreateTask", request)).toMatchObject({ replayed: true, task: { id: first.id } })
    await site.call("CancelTask", { taskId: first.id })

    const second = await issued(request)
    expect(Number(second.id)).toBeGreaterThan(Number(first.id))
    await site.feedback(second, "FINISHED")
    const error = await failure(site.call("CreateTask", request))
    expect(error.reason).toBe("DUPLICATE_TASK")
    expect(error.message).toContain("request_id")
    expect(await site.call("CreateTask", { ...request, requestId: unique("R") })).not.toHaveProperty("replayed")
  })

  test("text is stored as it was given, and error text is made fit to store", async () => {
    const bizId = `托盘 '"; drop table task; -- \\ %_ {a,b} NULL 🚚 ${unique("")}`
    const requestPayload = { nul: "a\0b", nested: [null, true, { "": 1.5 }] }
    const task = await issued({ bizId, vehicleCode: bizId, requestId: bizId, requestPayload })
    await site.restart()
    expect(await site.get(task)).toMatchObject({ bizId, vehicleCode: bizId, requestPayload })
    expect((await site.call("ListTasks", { filter: { bizId } })).tasks).toHaveLength(1)
    expect((await site.create({ vehicleCode: bizId })).waitingFor).toEqual([
      { kind: "WAIT_KIND_CARRIER", subject: task.id },
    ])
    await site.feedback(task, "FAILED", { message: `a\0b${"x".repeat(100_000)}` })
    expect((await site.get(task)).lastError).toMatch(/^a\uFFFDbx{1996}…$/)
  })

  test("a silent system is asked, and its answer is applied", async () => {
    await using quick = await startFakeSite({ "external-systems": { ACS: { "ask-after": "50ms" } } }, { store })
    const task = await quick.reaches(await quick.create(), "ISSUED")
    quick.fleet.orders.set(task.id, { state: "FINISHED" })
    await quick.reaches(task, "FINISHED")
  })

  test("an outage that leaves dispatches in doubt parks only the first few tasks of a wave", async () => {
    await using out = await startFakeSite({ timing: { "back-off": "200ms", "max-back-off": "1m" } }, { store })
    for (const script of [out.fleet.dispatch, out.fleet.ask]) script.always(502)
    const doubtful = [await out.create(), await out.create(), await out.create()]
    for (const task of doubtful) await eventually(async () => (await out.get(task)).lastError !== undefined)
    await eventually(async () => (await history(doubtful[2], out)).some(({ type }) => type === "ASK_FAILED"))
    const { results } = await out.call("BatchCreateTasks", {
      requests: Array.from({ length: 100 }, () => createRequest()),
    })
    expect(new Set(results.map(({ task }) => task.status))).toEqual(new Set(["TASK_STATUS_READY"]))

    for (const script of [out.fleet.dispatch, out.fleet.ask]) script.always()
    for (const { task } of results) await out.reaches(task, "ISSUED")
    for (const task of doubtful) await out.reaches(task, "FAILED")
  })

  test("systems that hang, however many, leave room for calls to the others", async () => {
    await using hanging = await startFakeFleet()
    hanging.dispatch.hang()
    const names = ["A", "B", "C", "D", "E"]
    const systems = Object.fromEntries(names.map((name) => [name, { ...hanging.settings, timeout: "5m" }]))
    await using mixed = await startFakeSite({ "external-systems": systems }, { store })
    const requests = names.flatMap((externalSystem) =>
      Array.from({ length: 64 }, () => createRequest({ externalSystem })),
    )
    await mixed.call("BatchCreateTasks", { requests })
    await mixed.reaches(await mixed.create(), "ISSUED")
    await mixed.kill()
  })

  test("a dead owner or system delays only itself", async () => {
    const dead = "127.0.0.1:1"
    await using mixed = await startFakeSite(
      { owners: { WMS: { target: dead } }, "external-systems": { WCS: { driver: "http", url: `http://${dead}` } } },
      { store },
    )
    const stuck = await mixed.create({ externalSystem: "WCS" })
    const unbooked = await mixed.reaches(await mixed.create({ ownerService: "WMS" }), "ISSUED")
    await failure(mixed.feedback(unbooked, "FINISHED"))
    const task = await mixed.reaches(await mixed.create(), "ISSUED")
    expect((await mixed.feedback(task, "FINISHED")).task.status).toBe("TASK_STATUS_FINISHED")
    await eventually(async () =>
      expect(await mixed.get(stuck)).toMatchObject({
        status: "TASK_STATUS_READY",
        attentionReason: "ATTENTION_REASON_SYSTEM_FAILING",
      }),
    )
  })
})
