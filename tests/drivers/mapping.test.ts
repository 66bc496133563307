import { expect, test } from "bun:test"
import { Effect } from "effect"
import { probe } from "../../services/task/src/dispatch/probe.ts"
import { startFakeOwner, startNlTask } from "../support/index.ts"
import { calling, driverFor, serving } from "./driver.ts"

test("the example of docs/fleets.md moves a load", async () => {
  const page = await Bun.file(`${import.meta.dir}/../../docs/fleets.md`).text()
  const systems = Bun.YAML.parse(/```yaml\n(WCS:.*?)```/s.exec(page)[1])
  await using wcs = serving(() => Response.json({ result: "OK", stage: 99 }))
  await using owner = await startFakeOwner()
  const env = { WCS_URL: wcs.url, WCS_KEY: "key-of-the-site" }
  await using nl = await startNlTask({ owners: { LMS: owner.settings }, "external-systems": systems }, { env })

  const task = await nl.reaches(await nl.create({ externalSystem: "WCS", startPointCode: "../入?#" }), "ISSUED")
  const [{ path, headers, body }] = wcs.requests
  expect([path, headers.get("x-api-key")]).toEqual(["/jobs/..%2F%E5%85%A5%3F%23", env.WCS_KEY])
  expect(JSON.parse(body)).toEqual({ job: task.id, pallet: task.vehicleCode, to: task.endPointCode })

  const job = Number(task.id)
  const events = [{ what: "alive" }, { job, no: 1, what: "lifted" }, { job, no: 2, what: "done", at: "B9" }]
  const reply = await fetch(`${nl.url}/webhooks/WCS`, { method: "POST", body: JSON.stringify({ events }) })
  expect(await reply.json()).toEqual({ received: true })
  expect(await nl.reaches(task, "FINISHED")).toMatchObject({ actualPointCode: "B9" })

  const other = await nl.reaches(await nl.create({ externalSystem: "WCS" }), "ISSUED")
  await nl.call("CancelTask", { taskId: other.id })
  await nl.reaches(other, "CANCELLED")
  expect(wcs.requests).toContainEqual(expect.objectContaining({ method: "DELETE", path: `/jobs?id=${other.id}` }))
})

test.each([
  [{ dispatch: { body: "{ oops" } }, "X.mapping.dispatch.body"],
  [{ ask: { path: "@elsewhere/x" } }, "X.mapping.ask.path"],
  [{ ask: { states: { 1: "DONE" } } }, "X.mapping.ask.states.1"],
  [{ release: { path: "/go" } }, "X.mapping.release.reply"],
  [{ webhook: { report: "$" } }, "X.mapping.webhook.report"],
])("a bad mapping stops the start: %j", async (mapping, key) => {
  expect(await driverFor({ driver: "http", url: "http://127.0.0.1:1", mapping }).catch(String)).toContain(key)
})

test.each([
  [{ path: "/a/{startPointCode}/b" }, { startPointCode: ".." }, "dispatch.path"],
  [{ path: "/a/{nothing}" }, {}, "dispatch.path"],
  [{ headers: { x: "{bizId}" } }, { bizId: "a\r\nb: c" }, "dispatch.headers.x"],
  [{ body: "($f := function($n) { 1 + $f($n) }; $f(1))" }, {}, "dispatch.body"],
  [{ body: "($f := function($n) { $f($n) }; $f(1))" }, {}, "dispatch.body"],
])("a request that cannot be built is not sent: %j", async (dispatch, fields, key) => {
  await using vendor = serving(() => new Response())
  const driver = await driverFor({ driver: "http", url: vendor.url, mapping: { dispatch } })
  expect(await calling(driver, "dispatch", fields)).toEqual({
    outcome: "rejected",
    message: expect.stringContaining(key),
  })
  expect(vendor.requests).toEqual([])
})

test.each(["http", "hikrobot", "seer", "opentcs"])(
  "%s: an unreadable reply is unknown, and shows no secret",
  async (name) => {
    await using vendor = serving(() => new Response("<h1>Bad key-of-the-site</h1>", { status: 502 }))
    const driver = await driverFor({
      driver: name,
      url: vendor.url,
      headers: { authorization: "Bearer key-of-the-site" },
    })
    for (const call of ["dispatch", "ask"]) {
      expect(await calling(driver, call)).toMatchObject({
        kind: "unknown",
        message: expect.stringContaining("<h1>Bad …</h1>"),
      })
    }
  },
)

test.each(["key-in-a-header", "key-in-the-query", "key-in-the-vars"])(
  "a refusal under HTTP 200 does not show the %s",
  async (secret) => {
    await using vendor = serving(() => Response.json({ code: "1", message: `Bad ${secret}` }))
    const driver = await driverFor({
      driver: "hikrobot",
      url: `${vendor.url}?key=key-in-the-query`,
      headers: { "x-key": "key-in-a-header" },
      mapping: { vars: { tokenCode: "key-in-the-vars" } },
    })
    expect(await calling(driver, "dispatch")).toEqual({ outcome: "rejected", message: "Bad …" })
    expect((await calling(driver, "ask")).message).toEndWith('"Bad …"}')
  },
)

test("a probe only asks", async () => {
  await using vendor = serving(() => new Response("", { status: 404 }))
  const system = { driver: "seer", url: vendor.url }
  expect(await Effect.runPromise(probe(system, await driverFor(system)))).toContain("UNKNOWN_ORDER")
  expect(vendor.requests).toMatchObject([{ method: "GET", path: "/orderDetails/0" }])
})
