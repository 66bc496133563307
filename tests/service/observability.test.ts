import { expect, test } from "bun:test"
import { createRequest, describeWith, eventually, found, startFakeSite, startPostgres } from "../support/index.ts"
import { failure } from "./stores.ts"

test("metrics show tasks, backlog, failures and latencies, and every one that an alert rule uses", async () => {
  await using site = await startFakeSite({ timing: { "back-off": "1h", "max-back-off": "1h" } })
  await site.feedback(await site.reaches(await site.create(), "ISSUED"), "FINISHED")
  site.owner.finished.always(new Error("down"))
  await failure(site.feedback(await site.reaches(await site.create(), "ISSUED"), "FINISHED"))

  const text = await (await fetch(`${site.url}/metrics`)).text()
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      "nl_task_ready 1",
      'nl_task_tasks{status="FINISHED"} 1',
      'nl_task_tasks{status="FINISHED_CALLBACK_PENDING"} 1',
      'nl_task_callback_backlog{owner="LMS"} 1',
      'nl_task_callback_failures_total{owner="LMS"} 1',
      'nl_task_cycle_seconds_count{status="FINISHED"} 1',
      'nl_task_call_seconds_count{peer="ACS",call="dispatch",result="ok"} 2',
      'nl_task_request_seconds_count{method="ReportFeedback",code="UNAVAILABLE"} 1',
    ]),
  )
  expect(text).toMatch(/^nl_task_oldest_task_age_seconds\{status="FINISHED_CALLBACK_PENDING"\} \d*\.?\d*[1-9]/m)
  const used = (await Bun.file(new URL("../../config/alerts.yaml", import.meta.url)).text()).match(/nl_task_\w+/g)
  expect(used.length).toBeGreaterThan(5)
  for (const name of used) expect(text).toMatch(new RegExp(`^${name}[{ ]`, "m"))
})

test("logs are JSON lines that name the task, whatever the error's text", async () => {
  await using site = await startFakeSite()
  site.owner.finished.next(new Error('first\n{"message":"forged"}'))
  const task = await site.reaches(await site.create(), "ISSUED")
  await failure(site.feedback(task, "FINISHED"))
  await eventually(() => site.logs().includes("CALLBACK_FAILED"))
  expect(
    site
      .logs()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { message: "ready" },
    { level: "WARN", message: "CALLBACK_FAILED", annotations: { taskId: task.id, taskNo: task.taskNo } },
  ])
})

test("the creator's trace goes on through the dispatch and the callback, and is exported", async () => {
  const spans = []
  await using collector = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/v1/traces": async (request) => {
        for (const { scopeSpans } of (await request.json()).resourceSpans)
          spans.push(...scopeSpans.flatMap((scope) => scope.spans))
        return Response.json({})
      },
    },
  })
  await using site = await startFakeSite({ otlp: { url: collector.url.href } })
  const [traceId, parentSpanId] = ["ab".repeat(16), "cd".repeat(8)]
  const { task } = await site.call("CreateTask", createRequest(), {
    headers: { traceparent: `00-${traceId}-${parentSpanId}-01` },
  })
  await site.feedback(await site.reaches(task, "ISSUED"), "FINISHED")

  const span = (name: string) => found(() => spans.find((exported) => exported.name === name))
  const create = await span("nl.task.v1.TransportTaskService/CreateTask")
  expect(create).toMatchObject({ traceId, parentSpanId })
  const sent = {
    "dispatch ACS": site.fleet.requests[0].headers.get("traceparent"),
    "callback LMS": site.owner.callbacks[0].header("traceparent"),
  }
  for (const [name, traceparent] of Object.entries(sent)) {
    expect(await span(name)).toMatchObject({ traceId, parentSpanId: create.spanId, spanId: traceparent.split("-")[2] })
  }
})

describeWith(["own-postgres"], "health", () => {
  test("turns red while the database is gone, calls get a typed error, and work goes on afterwards", async () => {
    await using postgres = await startPostgres()
    await using site = await startFakeSite({ database: postgres.url })
    const task = await site.reaches(await site.create(), "ISSUED")
    const health = async () => (await fetch(`${site.url}/healthz`)).status
    expect(await health()).toBe(200)

    await postgres.kill()
    await eventually(async () => (await health()) === 503)
    expect(await failure(site.rpc.createTask(createRequest()))).toMatchObject({
      code: "UNAVAILABLE",
      reason: "STORE_UNAVAILABLE",
      retryAfterMs: 500,
    })
    expect(await (await fetch(`${site.url}/metrics`)).text()).toContain("nl_task_ready 0")

    await postgres.start()
    await eventually(async () => (await health()) === 200)
    await eventually(() => site.feedback(task, "FINISHED", { externalEventId: "e1" }))
    await site.reaches(task, "FINISHED")
  })
})
