import { beforeAll, expect, test } from "bun:test"
import { createRequest, eventually, type FakeSite, startFakeSite, suiteScope, unique } from "../support/index.ts"
import { audit, failure, onEachStore } from "./stores.ts"

onEachStore("admission", (store) => {
  const scope = suiteScope()
  let site: FakeSite
  const settings = { points: { "DOCK*": { cap: 1 }, "BAY*": { cap: 2 } } }
  beforeAll(async () => void (site = await scope.use(startFakeSite(settings, { store }))))

  const issued = async (overrides = {}) => site.reaches(await site.create(overrides), "ISSUED")
  const waits = async (task) =>
    (await site.get(task)).waitingFor.map(({ kind, subject = "" }) => `${kind.slice(10)} ${subject}`)
  const batch = async (requests) =>
    (await site.call("BatchCreateTasks", { requests: requests.map(createRequest) })).results.map(({ task }) => task)

  test("a point's cap lets the most urgent task go first, then the oldest", async () => {
    const endPointCode = unique("DOCK")
    const first = await issued({ endPointCode })
    const [low, high, alsoHigh, raised] = await batch([-3, 5, 5, 0].map((priority) => ({ endPointCode, priority })))
    expect(await waits(high)).toEqual([`POINT_CAP ${endPointCode}`])
    await site.call("SetPriority", { taskId: raised.id, priority: 9, ...audit })

    let moving = first
    for (const next of [raised, high, alsoHigh, low]) {
      expect((await site.get(next)).status).toBe("TASK_STATUS_READY")
      await site.feedback(moving, "FINISHED")
      moving = await site.reaches(next, "ISSUED")
    }
  })

  test("a cap counts starts and ends alike, and is freed at the physical outcome", async () => {
    const bay = unique("BAY")
    const [leaving] = [await issued({ startPointCode: bay }), await issued({ endPointCode: bay })]
    const third = await site.create({ endPointCode: bay })
    expect(third.status).toBe("TASK_STATUS_READY")
    site.owner.finished.always(new Error("down"))
    await failure(site.feedback(leaving, "FINISHED"))
    await site.reaches(third, "ISSUED")
    site.owner.finished.always()
  })

  test("blocked tasks do not hide one that may go", async () => {
    await using capped = await startFakeSite({ ...settings, "external-systems": { ACS: { cap: 2 } } }, { store })
    const [a, b] = [await capped.create({ endPointCode: "DOCK_A" }), await capped.create({ endPointCode: "DOCK_B" })]
    await capped.reaches(b, "ISSUED")
    const requests = Array.from({ length: 1000 }, () => createRequest({ endPointCode: "DOCK_A", priority: 9 }))
    await capped.call("BatchCreateTasks", { requests })
    const free = await capped.create({ priority: 0 })
    expect(free.waitingFor).toEqual([{ kind: "WAIT_KIND_SYSTEM_CAP", subject: "ACS" }])
    await capped.feedback(b, "FINISHED")
    await capped.reaches(free, "ISSUED")
    expect([...capped.fleet.orders.keys()]).toEqual([a.id, b.id, free.id])
  })

  test("an urgent task behind many that are blocked elsewhere still goes before a less urgent one", async () => {
    await using capped = await startFakeSite({ ...settings, "external-systems": { ACS: { cap: 3 } } }, { store })
    const moving = [await capped.create({ endPointCode: "DOCK_B" }), await capped.create(), await capped.create()]
    await capped.reaches(moving[2], "ISSUED")
    const requests = Array.from({ length: 30 }, () => createRequest({ endPointCode: "DOCK_A", priority: 9 }))
    await capped.call("BatchCreateTasks", { requests })
    const [urgent, idle] = [
      await capped.create({ priority: 8 }),
      await capped.create({ endPointCode: "DOCK_B", priority: 0 }),
    ]
    await capped.feedback(moving[1], "FINISHED")
    await capped.feedback(moving[0], "FINISHED")
    await capped.reaches(urgent, "ISSUED")
    expect((await capped.get(idle)).status).toBe("TASK_STATUS_READY")
  })

  test("a cap that is raised between restarts lets the waiting tasks go", async () => {
    await using raised = await startFakeSite({ points: { DOCK: { cap: 1 } } }, { store })
    await raised.create({ endPointCode: "DOCK" })
    const second = await raised.create({ endPointCode: "DOCK" })
    raised.configure({ points: { DOCK: { cap: 2 } } })
    await raised.restart()
    await raised.reaches(second, "ISSUED")
  })

  test("one carrier moves in the order of creation, and is held until the task is final", async () => {
    const vehicleCode = unique("P")
    const [first, second, third, fourth] = await batch([0, 1, 2, 3].map((priority) => ({ vehicleCode, priority })))
    await site.reaches(first, "ISSUED")
    await site.call("CancelTask", { taskId: third.id })
    await site.call("CancelTask", { taskId: second.id })
    expect(await waits(fourth)).toEqual([`CARRIER ${first.id}`])

    const booking = site.owner.finished.hold()
    const finishing = site.feedback(first, "FINISHED")
    await booking.reached
    expect(await waits(fourth)).toEqual([`CARRIER ${first.id}`])
    booking.open()
    await finishing
    await site.reaches(fourth, "ISSUED")
  })

  test("not_before keeps a task back until its time", async () => {
    const far = new Date(Date.now() + 3_600_000).toISOString()
    expect(await waits(await site.create({ notBefore: far }))).toEqual([`TIME ${far}`])
    const notBefore = new Date(Date.now() + 300).toISOString()
    const task = await issued({ notBefore })
    expect(Date.parse(task.statusSince)).toBeGreaterThanOrEqual(Date.parse(notBefore))
  })

  test("a successor starts once its predecessor is FINISHED, and is cancelled with it", async () => {
    const first = await issued()
    const second = await site.create({ predecessorId: first.id })
    const third = await site.create({ predecessorId: second.id })
    const fourth = await site.create({ predecessorId: third.id })
    expect(await waits(second)).toEqual([`PREDECESSOR ${first.id}`])
    await site.feedback(first, "FINISHED")
    await site.reaches(second, "ISSUED")
    await site.call("CancelTask", { taskId: second.id })
    expect((await site.reaches(fourth, "CANCELLED")).reason).toContain(third.taskNo)
    expect(await failure(site.create({ predecessorId: fourth.id }))).toMatchObject({ reason: "ILLEGAL_TRANSITION" })
    await issued({ predecessorId: first.id })
  })

  test("at the physical finish a successor inherits the carrier, and is booked second", async () => {
    const [vehicleCode, requestId] = [unique("P"), unique("R")]
    const [conveyor, agv] = await batch([
      { vehicleCode, requestId },
      { vehicleCode, predecessorRequestId: requestId, startAfter: "START_AFTER_PHYSICAL_FINISH" },
    ])
    await site.reaches(conveyor, "ISSUED")
    site.owner.finished.always(({ taskId }) => (taskId === conveyor.id ? new Error("down") : undefined))
    await failure(site.feedback(conveyor, "FINISHED"))
    await site.reaches(agv, "ISSUED")
    expect((await site.feedback(agv, "FINISHED")).task.status).toBe("TASK_STATUS_FINISHED_CALLBACK_PENDING")
    expect(await waits(agv)).toEqual([`PREDECESSOR ${conveyor.id}`])
    expect(site.owner.callbacks.filter(({ taskId }) => taskId === agv.id)).toEqual([])
    site.owner.finished.always()
    await site.reaches(agv, "FINISHED")
  })

  test("a batch is all or nothing, and a repeat gives the same tasks", async () => {
    const bizId = unique("WAVE")
    const requests = Array.from({ length: 1000 }, () => createRequest({ bizId, held: true, requestId: unique("R") }))
    const spoilt = requests.with(999, { ...requests[999], predecessorRequestId: "nobody" })
    const error = await failure(site.rpc.batchCreateTasks({ requests: spoilt }))
    expect(error).toMatchObject({
      reason: "TASK_NOT_FOUND",
      violations: [{ field: "requests[999].predecessor_request_id" }],
    })
    expect(await site.call("ListTasks", { filter: { bizId } })).toEqual({})

    const { results } = await site.rpc.batchCreateTasks({ requests })
    expect(new Set(results.map(({ task }) => task.taskNo)).size).toBe(1000)
    const again = await site.rpc.batchCreateTasks({ requests })
    expect(again.results.map(({ task, replayed }) => replayed && task.id)).toEqual(results.map(({ task }) => task.id))
  })

  test("an item may follow a later one, unless that makes a cycle", async () => {
    const [a, b, vehicleCode] = [unique("R"), unique("R"), unique("P")]
    const cycles = [
      [{ requestId: a, predecessorRequestId: a }],
      [
        { requestId: a, predecessorRequestId: b },
        { requestId: b, predecessorRequestId: a },
      ],
      [
        { requestId: a, predecessorRequestId: b, vehicleCode },
        { requestId: b, vehicleCode },
      ],
    ]
    for (const cycle of cycles) expect(await failure(batch(cycle))).toMatchObject({ reason: "PREDECESSOR_CYCLE" })
    const [later, earlier] = await batch([{ requestId: a, predecessorRequestId: b }, { requestId: b }])
    expect(await waits(later)).toEqual([`PREDECESSOR ${earlier.id}`])
  })

  test("a pause survives a restart, stops only new dispatch, and only within its scope", async () => {
    const scope = { pointPrefix: unique("Z") }
    const moving = await issued({ endPointCode: `${scope.pointPrefix}_1` })
    await site.call("Pause", { scope, ...audit })
    expect((await site.call("Pause", { scope, ...audit })).pauses).toMatchObject([{ scope, ...audit }])
    await site.restart()
    const paused = await batch(Array.from({ length: 600 }, () => ({ startPointCode: `${scope.pointPrefix}_2` })))
    expect(await waits(paused[0])).toEqual([`PAUSE */${scope.pointPrefix}*`])
    await issued()
    expect((await site.feedback(moving, "FINISHED")).task.status).toBe("TASK_STATUS_FINISHED")

    expect(await site.call("Resume", { scope, ...audit })).toEqual({})
    await eventually(() => paused.every(({ id }) => site.fleet.orders.has(id)))
    const { events } = await site.call("ListTaskEvents", { site: true })
    expect(events).toMatchObject([
      { type: "PAUSED", actor: audit.actor },
      { type: "RESUMED", actor: audit.actor },
    ])
  })

  test("tasks that wait for a slot go in the order of priority, and a pause holds them too", async () => {
    await using narrow = await startFakeSite(
      { "external-systems": { ACS: { "max-in-flight": 1, timeout: "1m" } } },
      { store },
    )
    const dispatch = narrow.fleet.dispatch.hold()
    const first = await narrow.create()
    await dispatch.reached
    const [low, high, paused] = [
      await narrow.create({ priority: 1 }),
      await narrow.create({ priority: 2 }),
      await narrow.create({ priority: 3 }),
    ]
    await narrow.call("Pause", { scope: { pointPrefix: paused.endPointCode }, ...audit })
    dispatch.open()
    await narrow.reaches(low, "ISSUED")
    expect([...narrow.fleet.orders.keys()]).toEqual([first.id, high.id, low.id])
  })

  test("before dispatch a new destination counts at once, and the claims follow it", async () => {
    const [full, other] = [unique("DOCK"), unique("DOCK")]
    await issued({ endPointCode: full })
    const task = await site.create({ endPointCode: full })
    await site.call("ChangeDestination", { taskId: task.id, endPointCode: other })
    expect((await site.reaches(task, "ISSUED")).endPointCode).toBe(other)
    expect(await waits(await site.create({ endPointCode: other }))).toEqual([`POINT_CAP ${other}`])
    expect((await site.call("ListTasks", { filter: { pointCode: other } })).tasks).toHaveLength(2)
    const late = await failure(site.call("ChangeDestination", { taskId: task.id, endPointCode: "X" }))
    expect(late.reason).toBe("DESTINATION_REFUSED")
  })

  test("an owner's redirect moves the claim, and waits while the new point is full", async () => {
    const [planned, spare] = [unique("DOCK"), unique("DOCK")]
    const [task, occupant] = [await issued({ endPointCode: planned }), await issued({ endPointCode: spare })]
    const next = await site.create({ endPointCode: planned })
    const redirect = { decision: "ACTION_DECISION_REDIRECT", pointCode: spare } as const
    site.owner.enter.next(redirect, redirect)
    const ask = () =>
      site.call("ReportAction", { taskId: task.id, externalEventId: "a1", type: "ACTION_TYPE_APPLY_ENTER" })
    expect((await ask()).decision).toBe("ACTION_DECISION_WAIT")
    await site.feedback(occupant, "FINISHED")
    expect(await ask()).toMatchObject(redirect)
    expect(await ask()).toMatchObject(redirect)
    await site.reaches(next, "ISSUED")
    expect((await site.feedback(task, "FINISHED")).task.actualPointCode).toBe(spare)
  })
})
