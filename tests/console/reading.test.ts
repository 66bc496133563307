import { beforeAll, expect, test } from "bun:test"
import axe from "axe-core"
import { createRequest, describeChromium, eventually, startFakeSite, suiteScope, unique } from "../support/index.ts"
import { shows, useChromium } from "./browser.ts"

describeChromium("reading the console", () => {
  const open = useChromium()
  const scope = suiteScope()
  let site
  beforeAll(async () => {
    site = await scope.use(startFakeSite())
  })

  const failedTask = async (fields = {}, message = "obstacle") => {
    const task = await site.reaches(await site.create(fields), "ISSUED")
    site.fleet.orders.set(task.orderName, { state: "FAILED" })
    return (await site.feedback(task, "FAILED", { message })).task
  }

  test("the overview follows the site with no reload, and a count leads to its tasks", async () => {
    await using ui = await open(site)
    // With no time-out to end a round, only WatchTasks can bring the news.
    await ui.page.addInitScript("AbortSignal.timeout = () => new AbortController().signal")
    await ui.page.reload()
    await shows(ui.panel("Needs attention"), "Nothing needs attention")
    const loads = ui.calls.length
    const task = await failedTask()
    await shows(ui.panel("Needs attention"), "Order failed", task.taskNo)
    await eventually(async () => (await ui.page.title()) === "(1) Overview · nl-task")

    const finished = await site.reaches(await site.create(), "ISSUED")
    await site.feedback(finished, "FINISHED")
    await shows(ui.main, /Finished, last hour\s+1\b/, /LMS\s+Owner · grpc\s+Up\s+1\s+0/)
    await ui.page.locator(".recharts-bar-rectangle path").first().waitFor()

    await ui.page.getByRole("link", { name: /^Failed 1\b/ }).click()
    await shows(ui.panel("Tasks"), task.taskNo)
    expect(await ui.main.innerText()).not.toContain(finished.taskNo)
    expect(ui.calls.slice(loads)).not.toContain("")
  })

  test("however busy the site is, the page reads it about once a second", async () => {
    await using ui = await open(site, "#/tasks?bizType=FLOOD")
    await shows(ui.main, "No task matches")
    const [before, began] = [ui.calls.length, performance.now()]
    let last
    for (let count = 0; count < 200; count++) last = await site.create({ bizType: "FLOOD", held: true })
    await shows(ui.main, last.taskNo)
    const reads = ui.calls.slice(before).filter((call) => call === "ListTasks").length
    expect(reads).toBeLessThanOrEqual((performance.now() - began) / 1000 + 2)
  })

  test("a frozen screen stands still while a live one moves on", async () => {
    await using frozen = await open(site, "#/tasks?bizType=FROZEN")
    await shows(frozen.main, "No task matches")
    await frozen.button("Live").click()
    await using live = await open(site, "#/tasks?bizType=FROZEN")
    for (let round = 0; round < 2; round++) {
      await shows(live.main, (await site.create({ bizType: "FROZEN", held: true })).taskNo)
    }
    await shows(frozen.main, "No task matches")
    await frozen.button("Frozen").click()
    await shows(frozen.main, "FROZEN")
  })

  test("search finds a task by its number, carrier, point or business id", async () => {
    const task = await site.create({ held: true, bizId: unique("入库 #&=") })
    await using ui = await open(site, "#/tasks")
    const search = async (text) => {
      await ui.page.getByRole("searchbox").fill(text)
      await ui.page.keyboard.press("Enter")
      await eventually(async () => (await ui.panel("Filters").getByLabel("Search").inputValue()) === text)
    }
    for (const text of [task.taskNo, task.vehicleCode, task.endPointCode, task.bizId]) {
      await search(text)
      await shows(ui.main.locator("tbody"), task.taskNo)
      expect(await ui.main.locator("tbody tr").count()).toBe(1)
    }
    await search("nothing-has-this")
    await shows(ui.main, "No task matches")
  })

  test("the list is filtered and paged, and a wrong address is an error rather than an empty list", async () => {
    const requests = Array.from({ length: 30 }, () => createRequest({ bizType: "PAGED", held: true }))
    const { results } = await site.call("BatchCreateTasks", { requests })
    await using ui = await open(site, "#/tasks")
    await ui.page.getByLabel("Business type").fill("PAGED")
    await ui.page.keyboard.press("Enter")
    await ui.page.waitForURL(/bizType=PAGED/)
    await ui.button("Older").click()
    await shows(ui.main, "Page 2", results[0].task.taskNo)
    expect(await ui.main.locator("tbody tr").count()).toBe(5)
    await ui.button("Newer").click()
    await shows(ui.main, "Page 1", results[29].task.taskNo)

    for (const [route, cause] of [
      ["#/tasks?statuses=FALIED", "FALIED"],
      ["#/tasks?createdAfter=yesterday", "Timestamp"],
      ["#/tasks/T190001010001", "There is no such task"],
    ]) {
      await ui.go(route)
      await shows(ui.page.getByRole("alert"), cause)
      expect(await ui.main.innerText()).not.toContain("No task matches")
    }
  })

  test("a task's page has its history, raw messages and payloads, and links to what it waits for", async () => {
    const first = await failedTask({ requestPayload: { sku: "SKU-7" } })
    const second = await site.create({ predecessorId: first.id })
    await using ui = await open(site, `#/tasks/${second.taskNo}`)
    await ui.page.getByRole("note", { name: "Waits for" }).getByRole("link", { name: first.id }).click()
    await shows(ui.page.getByRole("heading", { level: 1 }), first.taskNo)
    await shows(ui.panel("Payloads"), '"sku": "SKU-7"')
    await ui.panel("History").getByText("Raw message").first().click()
    await shows(ui.panel("History"), /Created[^]+Dispatched[^]+Feedback[^]+externalEventId[^]+Attention raised/)
    await site.feedback(first, "FINISHED")
    await shows(ui.panel("History"), "Confirmed by the owner")
  })

  test("markup in a task's fields stays text", async () => {
    const markup = (name) => `<img src=x onerror="alert(1)"><b id=injected>${name}</b>`
    const fields = { bizId: markup("biz"), vehicleCode: markup("carrier"), requestPayload: { note: markup("note") } }
    const task = await failedTask(fields, markup("message"))
    await using ui = await open(site)
    for (const [route, ...names] of [
      ["#/", "carrier"],
      [`#/tasks?search=${encodeURIComponent(task.bizId)}`, "biz", "carrier"],
      [`#/tasks/${task.id}`, "biz", "carrier", "message"],
    ]) {
      await ui.go(route)
      await shows(ui.main, ...names.map(markup))
      expect(await ui.page.locator("img, #injected").count()).toBe(0)
    }
  })

  test("the language follows the browser, and the switch is remembered", async () => {
    const task = await failedTask()
    await using ui = await open(site, `#/tasks/${task.taskNo}`, { locale: "zh-CN" })
    await shows(ui.main, "异常挂起", "指令执行失败", "等待人工处理", "收到反馈", "强制完成")
    expect(await ui.page.locator("html").getAttribute("lang")).toBe("zh-CN")
    await ui.go("#/tasks/T190001010001")
    await shows(ui.main, "任务不存在")
    await ui.button("English").click()
    await ui.page.reload()
    await shows(ui.main, "There is no such task")
  })

  test.each(["light", "dark"])(
    "on a tablet, in %s, every page fits and passes axe's WCAG rules",
    async (colorScheme) => {
      const task = await failedTask()
      await using ui = await open(site, "", { colorScheme, viewport: { width: 768, height: 1024 } })
      await ui.page.evaluate(axe.source)
      const check = async () => {
        const { violations } = await ui.page.evaluate(`axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] })`)
        expect(violations.flatMap(({ nodes }) => nodes.map((node) => `${node.html} ${node.failureSummary}`))).toEqual(
          [],
        )
        expect(await ui.page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(768)
      }
      for (const [route, text] of [
        ["#/", "Order failed"],
        ["#/tasks?attention=true", "In state for"],
        [`#/tasks/${task.taskNo}`, "Attention raised"],
      ]) {
        await ui.go(route)
        await shows(ui.main, text)
        await check()
      }

      await ui.button("Retry").press("Enter")
      await eventually(() => ui.dialog.evaluate((dialog) => dialog.contains(document.activeElement)))
      await eventually(check)
      await ui.page.keyboard.press("Escape")
      await shows(ui.page.locator(":focus"), /^Retry$/)
    },
  )
})
