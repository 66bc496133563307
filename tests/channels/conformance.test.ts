import { afterEach, beforeAll, expect, test } from "bun:test"
import { limits, TaskCallback } from "@nl-task/contracts"
import { eventually, suiteScope } from "../support/index.ts"
import { failing } from "./owner.ts"
import { describeChannels, directSender, messageFor, publisher, startSite } from "./site.ts"

describeChannels("callbacks", [], (channel) => {
  const scope = suiteScope()
  let site, nlTask, owner
  /** Sends a message beside nl-task, under the key of its task. */
  let inject

  beforeAll(async () => {
    site = await scope.use(
      startSite(channel, { entry: { timeout: "1m" }, settings: { timing: { "reply-wait": "1m" } } }),
    )
    ;({ nlTask, owner } = site)
    if (channel === "mq") {
      const publish = await publisher(scope, site.mq.pulsar.url, owner.name)
      inject = (message) => publish(message.taskId, TaskCallback.encode(message).finish())
    } else inject = await directSender(scope, channel, owner.settings)
  })
  afterEach(() => owner.finished.always())

  const runsOf = (script, task) => script.requests.filter(({ taskId }) => taskId === task.id)
  const failedOnce = (task) =>
    eventually(async () => {
      const now = await nlTask.get(task)
      return now.callbackRetryCount > 0 && now
    })

  test("a finish reaches its handler with all that happened", async () => {
    const task = await site.issued({ bizId: "入库-1", requestPayload: { 批次: ["a", 1] } })
    const reply = await site.report(task, "FINISHED", { actualPointCode: "A99", payload: { weight: 12.5 } })
    if (channel !== "mq") expect(reply.task.status).toBe("TASK_STATUS_FINISHED")
    expect((await nlTask.reaches(task, "FINISHED")).callbackStatus).toBe("CALLBACK_STATUS_SUCCESS")
    expect(runsOf(owner.finished, task)).toEqual([
      {
        taskId: task.id,
        taskNo: task.taskNo,
        eventId: `${task.id}:FINISH`,
        eventType: "FINISH",
        ownerService: owner.name,
        bizType: "TWO_IN",
        bizId: "入库-1",
        handlerCode: "LMS_TWO_IN_TASK",
        payload: { weight: 12.5 },
        requestPayload: { 批次: ["a", 1] },
        actualPointCode: "A99",
        picked: true,
        forced: false,
        reason: "",
        vehicleCode: task.vehicleCode,
        startPointCode: task.startPointCode,
        endPointCode: task.endPointCode,
        pointCode: "",
      },
    ])
    expect(runsOf(owner.cancelled, task)).toEqual([])
  })

  test("a cancel reaches its handler with its reason", async () => {
    const task = await site.issued()
    await nlTask.call("CancelTask", { taskId: task.id, reason: "不要了" })
    await nlTask.reaches(task, "CANCELLED")
    expect(runsOf(owner.cancelled, task)).toMatchObject([
      { eventId: `${task.id}:CANCEL`, eventType: "CANCEL", reason: "不要了", actualPointCode: task.startPointCode },
    ])
    expect(runsOf(owner.finished, task)).toEqual([])
  })

  test("a failing handler leaves the task pending, and it settles after recovery", async () => {
    owner.finished.always(failing("库位已锁定"))
    const task = await site.issued()
    const reply = await site.report(task, "FINISHED")
    if (channel !== "mq")
      expect(reply).toMatchObject({ reason: "CALLBACK_FAILED", message: expect.stringContaining("库位已锁定") })
    await eventually(async () => (await nlTask.get(task)).callbackRetryCount >= 3)
    expect(await nlTask.get(task)).toMatchObject({
      status: "TASK_STATUS_FINISHED_CALLBACK_PENDING",
      callbackStatus: "CALLBACK_STATUS_FAILED",
      lastError: expect.stringContaining("库位已锁定"),
    })
    expect(await owner.timesBooked(`${task.id}:FINISH`)).toBe(0)

    owner.finished.always()
    await nlTask.reaches(task, "FINISHED")
    expect(new Set(runsOf(owner.finished, task).map(({ eventId }) => eventId))).toEqual(new Set([`${task.id}:FINISH`]))
    expect(await owner.timesBooked(`${task.id}:FINISH`)).toBe(1)
  })

  test("an unknown handler code is a recorded failure that blocks no other task", async () => {
    const task = await site.finished({ handlerCode: "NO_SUCH" })
    expect((await failedOnce(task)).lastError).toMatch(/UNKNOWN_HANDLER.*NO_SUCH.*LMS_TWO_IN_TASK/)
    await nlTask.reaches(await site.finished(), "FINISHED")
  })

  test.each([
    ["NUL", "before\0after", "before\uFFFDafter"],
    ["broken Unicode", "half \uD83D pair", "half \uFFFD pair"],
    [
      "a megabyte of stack trace",
      `Boom${"\n\tat 仓库.Shelf.put(Shelf.java:1)".repeat(32_000)}`,
      "Boom\n\tat 仓库.Shelf",
    ],
  ])("error text with %s is recorded, cut to the limit", async (_, thrown, recorded) => {
    owner.finished.always(failing(thrown))
    const task = await site.finished()
    const { lastError } = await failedOnce(task)
    expect(lastError).toContain(recorded)
    expect(lastError.length).toBeLessThanOrEqual(limits.textLength)
    owner.finished.always()
    await nlTask.reaches(task, "FINISHED")
  })

  test("duplicates, and the opposite event, book nothing and block nothing", async () => {
    const task = await nlTask.reaches(await site.finished(), "FINISHED")
    const answers = [await inject(messageFor(task, "FINISH")), await inject(messageFor(task, "CANCEL"))]
    if (channel !== "mq")
      expect(answers).toMatchObject(["Handled", { kind: "refused", message: expect.stringContaining("WRONG_EVENT") }])
    await inject(messageFor(task, "FINISH", { ownerService: "SOMEONE_ELSE" })).then(async (answer) => {
      if (channel !== "mq") expect(answer.message).toContain("UNKNOWN_OWNER")
      else await eventually(() => owner.warnings.some((warning) => warning.includes("SOMEONE_ELSE")))
    })
    await nlTask.reaches(await site.finished(), "FINISHED")
    expect(runsOf(owner.finished, task)).toHaveLength(1)
    expect(runsOf(owner.cancelled, task)).toEqual([])
  })

  test("a confirmation for the other event, or before the outcome, advances nothing", async () => {
    owner.finished.always(failing("Not yet"))
    const task = await site.issued()
    const confirm = (event) =>
      nlTask
        .call("ReceiveCallbackResult", {
          taskId: task.id,
          eventId: `${task.id}:${event}`,
          result: "CALLBACK_STATUS_SUCCESS",
        })
        .catch((error) => error.reason)
    expect(await confirm("FINISH")).toBe("WRONG_EVENT")
    await site.report(task, "FINISHED")
    expect(await confirm("CANCEL")).toBe("WRONG_EVENT")
    expect((await nlTask.get(task)).status).toBe("TASK_STATUS_FINISHED_CALLBACK_PENDING")
    owner.finished.always()
    await nlTask.reaches(task, "FINISHED")
  })

  test("an owner that is stopped finishes the callback in flight first", async () => {
    const held = owner.finished.hold()
    const task = await site.issued()
    const reply = site.report(task, "FINISHED")
    await held.reached
    const stopped = owner.stop()
    await nlTask.get(task)
    held.open()
    await Promise.all([stopped, reply])
    expect((await nlTask.reaches(task, "FINISHED")).callbackRetryCount).toBeUndefined()
    await owner.start({ mq: site.mq })
  })

  test("picked, enter and leave are relayed, and their answers come back", async () => {
    const task = await site.issued()
    const act = (type, externalEventId) =>
      nlTask.call("ReportAction", {
        taskId: task.id,
        type: `ACTION_TYPE_${type}`,
        externalEventId,
        payload: { by: "R1" },
      })
    // The test before has restarted the owner, and a call that finds it reconnecting counts as WAIT.
    await nlTask.reaches(await site.finished(), "FINISHED")
    await act("PICKED", "p")
    await eventually(() => runsOf(owner.picked, task).length > 0)
    expect(runsOf(owner.picked, task)).toMatchObject([{ eventType: "PICKED", payload: { by: "R1" } }])

    owner.enter.next("wait", failing("No answer"), { redirect: "B07" })
    expect((await act("APPLY_ENTER", "e")).decision).toBe("ACTION_DECISION_WAIT")
    expect((await act("APPLY_ENTER", "e")).decision).toBe("ACTION_DECISION_WAIT")
    expect(await act("APPLY_ENTER", "e")).toMatchObject({ decision: "ACTION_DECISION_REDIRECT", pointCode: "B07" })
    expect(runsOf(owner.enter, task)[0]).toMatchObject({ eventType: "APPLY_ENTER", pointCode: task.endPointCode })

    owner.leave.next("wait")
    expect((await act("APPLY_LEAVE", "l")).decision).toBe("ACTION_DECISION_WAIT")
    expect((await act("APPLY_LEAVE", "l")).decision).toBe("ACTION_DECISION_ALLOW")

    await site.report(task, "FINISHED")
    await nlTask.reaches(task, "FINISHED")
    expect(runsOf(owner.finished, task)).toMatchObject([{ actualPointCode: "B07", endPointCode: "B07" }])
  })
})
