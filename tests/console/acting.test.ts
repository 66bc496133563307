import { afterEach, beforeAll, expect, test } from "bun:test"
import { describeChromium, eventually, freePort, startFakeSite, suiteScope, unique } from "../support/index.ts"
import { shows, useChromium } from "./browser.ts"

describeChromium("acting in the console", () => {
  const open = useChromium()
  const scope = suiteScope()
  let site
  beforeAll(async () => {
    const HIK = { driver: "hikrobot", url: `http://127.0.0.1:${await freePort()}` }
    site = await scope.use(startFakeSite({ owners: { LMS: { timeout: "1s" } }, "external-systems": { HIK } }))
  })
  afterEach(() => site.owner.finished.always())

  const pageOf = (task) => open(site, `#/tasks/${task.taskNo}`)
  const issued = async (fields) => site.reaches(await site.create(fields), "ISSUED")
  const ended = async (type, fields, feedback) => {
    const task = await issued(fields)
    site.fleet.orders.set(task.orderName, { state: type })
    await site.feedback(task, type, feedback).catch((error) => expect(error.reason).toMatch(/^CALLBACK_/))
    return task
  }
  const eventsOf = async (task, type) =>
    (await site.call("ListTaskEvents", { taskId: task.id })).events.filter((event) => event.type === type)

  test("a held task offers exactly what is allowed, and is changed, released and cancelled", async () => {
    const task = await site.create({ held: true })
    await using ui = await pageOf(task)
    const offered = ui.page.getByRole("group", { name: "Actions" })
    await shows(offered, /^Release hold\nChange destination\nSet priority\nCancel task\nForce finish\nForce cancel$/)
    expect(await offered.getByRole("button").count()).toBe((await site.get(task)).allowedOperations.length)

    await ui.act("Set priority", { Priority: "9" })
    await ui.act("Change destination", { "New destination": "库位 7" })
    expect(await site.get(task)).toMatchObject({ priority: 9, endPointCode: "库位 7" })
    expect(await eventsOf(task, "PRIORITY_SET")).toMatchObject([
      { actor: "night shift", message: expect.stringContaining("checked on the floor") },
    ])

    await ui.button("Release hold").click()
    await ui.button("Release hold", ui.dialog).click()
    await site.reaches(task, "ISSUED")
    await ui.act("Cancel task")
    await site.reaches(task, "CANCELLED")
    await offered.waitFor({ state: "detached" })
  })

  test("a retry is refused until the old order is attested dead", async () => {
    const task = await ended("FAILED", {}, { picked: true })
    await using ui = await pageOf(task)
    await ui.act("Acknowledge")
    expect((await site.get(task)).attention).toBeFalsy()

    await ui.button("Retry").click()
    await ui.submit()
    await shows(ui.dialog.getByRole("alert"), "You must attest that the old order is dead")
    await ui.dialog.getByLabel(`no vehicle will carry out order ${task.orderName}`).check()
    await ui.dialog.getByLabel("Where the load is now").fill("AISLE_3")
    await ui.submit()
    expect(await site.reaches(task, "ISSUED")).toMatchObject({ orderName: `${task.id}-2`, startPointCode: "AISLE_3" })
  })

  test("outcomes are forced, and the carrier of a lost load is released", async () => {
    const [delivered, lost] = [await ended("FAILED"), await ended("FAILED", {}, { picked: true })]
    await using ui = await pageOf(delivered)
    await ui.act("Force finish", { "Where the load is now": "DOCK_2" })
    expect(await site.reaches(delivered, "FINISHED")).toMatchObject({ forced: true, actualPointCode: "DOCK_2" })

    await ui.go(`#/tasks/${lost.taskNo}`)
    await shows(ui.main, lost.taskNo)
    await ui.act("Force cancel")
    expect(await site.reaches(lost, "CANCELLED")).toMatchObject({ forced: true, holdsCarrier: true })
    await ui.act("Release carrier")
    expect((await site.get(lost)).holdsCarrier).toBeFalsy()
  })

  test("a waiting vehicle is sent elsewhere", async () => {
    const task = await issued()
    site.owner.enter.always({ decision: "ACTION_DECISION_WAIT" })
    await site.call("ReportAction", { taskId: task.id, externalEventId: "enter", type: "ACTION_TYPE_APPLY_ENTER" })
    await using ui = await pageOf(task)
    await ui.act("Answer vehicle", { "Send elsewhere": true, "New destination": "BUFFER_1" })
    expect(await site.get(task)).toMatchObject({
      endPointCode: "BUFFER_1",
      action: { decision: "ACTION_DECISION_REDIRECT" },
    })
  })

  test("a failing callback is retried, for the owner and for the task, and then booked by hand", async () => {
    site.owner.finished.always(new Error("the location is locked"))
    const task = await ended("FINISHED")
    await using ui = await open(site)
    await shows(ui.panel("Owners and external systems"), "Failing", "the location is locked")
    await ui.act("Retry callbacks")
    await shows(ui.page.locator("body"), "Callbacks made due: 1")

    await ui.panel("Needs attention").getByRole("link", { name: task.taskNo }).click()
    await ui.act("Retry callback")
    expect(await eventsOf(task, "CALLBACK_RETRIED")).toHaveLength(2)
    expect(await ui.button("Confirm booking").count()).toBe(0)
    // Another operator's stop, which fails if it is still waiting when the console takes it back.
    const stopping = site.post("ResolveCallback", {
      taskId: task.id,
      step: "RESOLVE_STEP_STOP",
      actor: "a",
      reason: "r",
    })
    await ui.act("Resume callbacks")
    await ui.act("Book by hand")
    await shows(ui.page.locator("body"), "Book the change now, then confirm it")
    await stopping
    await ui.act("Confirm booking", { "I have booked the finish in LMS": true })
    await site.reaches(task, "FINISHED")
    await shows(ui.panel("History"), /Callbacks stopped[^]+Callbacks resumed[^]+Booked by hand/)
  })

  test("an unusable webhook shows its raw message, and is dismissed", async () => {
    await fetch(`${site.url}/webhooks/HIK`, { method: "POST", body: "<xml>?</xml>" })
    await using ui = await open(site)
    await ui.panel("Needs attention").getByText("Raw message").click()
    await shows(ui.panel("Needs attention"), "Unusable webhook", "HIK", "<xml>?</xml>")
    await ui.act("Dismiss")
    expect((await site.call("GetOverview")).noticeCount).toBeFalsy()
  })

  test("dispatch is paused and resumed", async () => {
    await using ui = await open(site)
    await ui.act("Pause", { "Points that begin with": "B02" })
    await shows(ui.panel("Dispatch"), "B02*", "checked on the floor")
    const task = await site.create({ endPointCode: "B02_01" })
    await eventually(async () => (await site.get(task)).waitingFor[0].kind === "WAIT_KIND_PAUSE")
    await ui.act("Resume")
    await site.reaches(task, "ISSUED")
  })

  test("a bulk cancel is rehearsed first, and spares a task that was created after the rehearsal", async () => {
    const wave = { bizType: unique("WAVE"), held: true }
    const [first, second] = [await site.create(wave), await site.create(wave)]
    site.owner.finished.always(new Error("not now"))
    const delivered = await ended("FINISHED", { ...wave, held: false })
    await using ui = await open(site, "#/tasks")
    expect(await ui.button("Cancel all").isDisabled()).toBe(true)

    await ui.go(`#/tasks?bizType=${wave.bizType}`)
    await ui.button("Cancel all").click()
    await shows(ui.dialog, "Would change 2", "Refused 1", first.taskNo, second.taskNo)
    await shows(ui.dialog.getByRole("row", { name: delivered.taskNo }), "It is too late")
    expect((await site.get(first)).status).toBe("TASK_STATUS_CREATED")

    const late = await site.create(wave)
    await shows(ui.page.locator("main"), late.taskNo)
    await ui.submit()
    await shows(ui.dialog, "Changed 2", "Refused 1")
    await Promise.all([site.reaches(first, "CANCELLED"), site.reaches(second, "CANCELLED")])
    expect((await site.get(late)).status).toBe("TASK_STATUS_CREATED")
  })

  test("failed tasks are acknowledged and retried in bulk", async () => {
    const bizType = unique("WAVE")
    const tasks = [await ended("FAILED", { bizType }), await ended("FAILED", { bizType })]
    await using ui = await open(site, `#/tasks?bizType=${bizType}`)
    const apply = async () => {
      await shows(ui.dialog, "Would change 2")
      await ui.submit()
      await shows(ui.dialog, "Changed 2")
      await ui.button("Close", ui.dialog).last().click()
    }
    await ui.button("Acknowledge all").click()
    await apply()
    for (const task of tasks) expect((await site.get(task)).attention).toBeFalsy()

    await ui.button("Retry all").click()
    await ui.dialog.getByLabel("no vehicle will carry out").check()
    await apply()
    for (const task of tasks) expect((await site.reaches(task, "ISSUED")).orderName).toBe(`${task.id}-2`)
  })
})
