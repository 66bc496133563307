import { beforeAll, expect, test } from "bun:test"
import {
  describeWith,
  freePort,
  freshPostgres,
  eventually,
  startFakeFleet,
  startNlTask,
  startProgram,
  suiteScope,
  testScope,
  unique,
} from "../support/index.ts"
import { describeChannels, sharedServers } from "./site.ts"

const startSample = async (scope, name: string, args: Array<string>) => {
  const listeners = ["--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"]
  const program = await scope.use(startProgram({ main: `services/${name}/src/main.ts`, args: [...listeners, ...args] }))
  const { grpc, http, feign } = program.ready()
  const send = async (url: string, body?: object) =>
    (await fetch(url, body && { method: "POST", body: JSON.stringify(body) })).json()
  return {
    ...program,
    settings: { target: grpc, url: feign },
    post: (path: string, body: object) => send(`http://${http}${path}`, body),
    books: () => send(`http://${http}/books`),
    callBack: (callback: object) => send(feign, callback),
  }
}

const pointOf = (books, pallet: string) => books.pallets.find(({ code }) => code === pallet).point

describeChannels("LMS and WMS", [], (channel) => {
  test("book their sample orders, the LMS after a fault", async () => {
    await using scope = testScope()
    const servers = channel === "mq" ? await sharedServers() : undefined
    const listen = `127.0.0.1:${await freePort()}`
    const mq = servers
      ? ["--pulsar", servers.pulsar, "--redis", servers.redis, "--task-service", listen, "--back-off-ms", "20"]
      : []
    const [lms, wms] = await Promise.all(
      ["lms", "wms"].map((name) => startSample(scope, name, ["--database", "sqlite::memory:", ...mq])),
    )
    const nlTask = await scope.use(
      startNlTask({
        "callback-type": channel,
        grpc: { listen },
        pulsar: servers && { url: servers.pulsar },
        owners: { LMS: lms.settings, WMS: wms.settings },
        "external-systems": { ACS: (await scope.use(startFakeFleet())).settings },
      }),
    )

    await lms.post("/fault", { failing: true })
    const sample = { bizId: "1000001", vehicleCode: "P001", startPointCode: "IN_001", endPointCode: "A01_01_01" }
    const inbound = await nlTask.reaches(await nlTask.create(sample), "ISSUED")
    await nlTask.feedback(inbound, "FINISHED").catch((error) => expect(error.reason).toBe("CALLBACK_FAILED"))
    await eventually(async () => expect((await nlTask.get(inbound)).lastError).toContain("fault is switched on"))
    expect(await lms.books()).toMatchObject({ journal: [], pallets: [{ point: "IN_001" }] })
    await lms.post("/fault", { failing: false })
    await nlTask.reaches(inbound, "FINISHED")
    expect(await lms.books()).toMatchObject({
      allocations: [],
      pallets: [{ code: "P001", point: "A01_01_01" }],
      orders: [{ status: "DONE" }],
      journal: [{ eventId: `${inbound.id}:FINISH` }],
    })

    const orders = [
      { bizId: "2000001", pallet: "P101" },
      { bizId: "2000002", pallet: "P102", via: { point: "T1", system: "ACS" } },
    ]
    const { results } = await nlTask.call("BatchCreateTasks", await wms.post("/outbounds", { orders }))
    const [shipped, firstLeg, lastLeg] = results.map(({ task }) => task)
    await nlTask.feedback(await nlTask.reaches(shipped, "ISSUED"), "FINISHED")
    await nlTask.feedback(await nlTask.reaches(firstLeg, "ISSUED"), "CANCELLED", {
      picked: true,
      actualPointCode: "X9",
    })
    await Promise.all([
      nlTask.reaches(shipped, "FINISHED"),
      nlTask.reaches(firstLeg, "CANCELLED"),
      nlTask.reaches(lastLeg, "CANCELLED"),
    ])
    const books = await wms.books()
    expect(books.stock).toEqual([{ sku: "SKU-1", available: 80, reserved: 0, shipped: 40, lost: 0 }])
    expect([pointOf(books, "P102"), books.journal.length]).toEqual(["X9", 3])
    expect([await lms.stop(), await wms.stop()]).toEqual([0, 0])
  })
})

test("a sample owner's API takes its token, and without one no web page", async () => {
  await using scope = testScope()
  const token = "owner-token-0123456789"
  const start = (...args) => startSample(scope, "lms", ["--database", "sqlite::memory:", ...args])
  const [open, guarded] = await Promise.all([start(), start("--token", token)])
  const statusOf = async (owner, headers = {}) =>
    (await fetch(`http://${owner.ready().http}/books`, { headers })).status
  expect(await statusOf(open, { origin: "https://page.test" })).toBe(403)
  expect([await statusOf(guarded), await statusOf(guarded, { authorization: `Bearer ${token}` })]).toEqual([401, 200])
})

for (const store of ["sqlite", "postgres"]) {
  describeWith(store === "postgres" ? ["postgres"] : [], `journeys of the sample owners on ${store}`, () => {
    const scope = suiteScope()
    let lms, wms
    let lastTaskId = 0

    beforeAll(async () => {
      const start = async (name) => {
        const database = store === "postgres" ? (await scope.use(freshPostgres())).url : "sqlite::memory:"
        return startSample(scope, name, ["--database", database, "--empty"])
      }
      ;[lms, wms] = await Promise.all([start("lms"), start("wms")])
    })

    /** Opens an order of two legs, from FROM through VIA to a new point, and plays nl-task for it. */
    const journey = async (owner, more = {}) => {
      const [bizId, pallet, to] = [unique("B"), unique("P"), unique("Z")]
      await owner.post("/points", { points: [to] })
      const order = { bizId, pallet, to, via: { point: "VIA", system: "WCS" }, ...more }
      if (owner === wms) await wms.post("/stock", { pallets: [{ pallet, sku: pallet, quantity: 5, point: "FROM" }] })
      const open = () =>
        owner === lms
          ? lms.post("/inbounds", { orders: [{ ...order, from: "FROM" }] })
          : wms.post("/outbounds", { orders: [order] })
      const { requests } = await open()
      expect(await open()).toEqual({ requests })
      const ids = requests.map(() => ++lastTaskId)
      const tell = async (leg: number, eventType: string, details = {}) => {
        const taskId = ids[leg - 1]
        const reply = await owner.callBack({
          ...requests[leg - 1],
          taskId,
          eventType,
          eventId: `${taskId}:${eventType}`,
          ...details,
        })
        expect(reply.msg).toBe("")
        return reply.data
      }
      return { bizId, pallet, to, tell }
    }

    const at = (actualPointCode: string, picked = true) => ({ actualPointCode, picked })
    const untouched = at("", false)
    const delivered = ["FINISH", at("VIA")]
    const cancel = (details) => ["CANCEL", details]
    // What each of the two legs reports, and where the pallet then is.
    const stories = [
      ["both legs finish, the last elsewhere", delivered, ["FINISH", at("ELSE")], "ELSE"],
      ["the first leg is cancelled at its start", cancel(at("FROM", false)), cancel(untouched), "FROM"],
      ["the first leg drops the load", cancel(at("ELSE")), cancel(untouched), "ELSE"],
      ["the first leg loses the load", cancel(at("")), cancel(untouched), null],
      ["the last leg is cancelled early", delivered, cancel(untouched), "VIA"],
      ["the last leg drops the load", delivered, cancel(at("ELSE")), "ELSE"],
      ["the last leg loses the load", delivered, cancel(at("")), null],
    ]

    test.each(stories)("%s, told in either order and twice", async (_, firstLeg, lastLeg, point) => {
      const events = [firstLeg, lastLeg].map((event, index) => [index + 1, ...event])
      const [status, figure] =
        lastLeg[0] === "FINISH" ? ["DONE", "shipped"] : ["CANCELLED", point ? "available" : "lost"]
      for (const owner of [lms, wms]) {
        for (const told of [events, events.toReversed()]) {
          const { bizId, pallet, tell } = await journey(owner)
          for (const event of [...told, ...told]) await tell(...event)
          const books = await owner.books()
          const own = (rows) => rows.filter((row) => row.bizId === bizId)
          expect([own(books.orders)[0].status, pointOf(books, pallet), own(books.journal).length]).toEqual([
            status,
            point,
            2,
          ])
          if (owner === lms) expect(own(books.allocations)).toEqual([])
          else
            expect(books.stock).toContainEqual({
              sku: pallet,
              available: 0,
              reserved: 0,
              shipped: 0,
              lost: 0,
              [figure]: 5,
            })
        }
      }
    })

    test("the late cancel of a leg leaves a newer reservation alone", async () => {
      const { pallet, tell } = await journey(wms)
      await tell(2, "CANCEL", untouched)
      await wms.post("/outbounds", { orders: [{ bizId: unique("B"), pallet }] })
      await tell(1, "CANCEL", at("FROM", false))
      expect((await wms.books()).stock.find(({ sku }) => sku === pallet).reserved).toBe(5)
    })

    test("a blocked destination is answered wait or redirect, as the order says", async () => {
      for (const owner of [lms, wms]) {
        await owner.post("/points", { points: ["A_SPARE"] })
        const [patient, eager] = [await journey(owner, { whenOccupied: "wait" }), await journey(owner)]
        const enter = ({ tell, to }) => tell(2, "APPLY_ENTER", { pointCode: to })
        await owner.post("/points", { points: [patient.to, eager.to], blocked: true })
        expect(await eager.tell(1, "APPLY_ENTER", { pointCode: "VIA" })).toEqual({ decision: "ALLOW" })
        expect(await enter(patient)).toEqual({ decision: "WAIT" })
        expect([await enter(eager), await enter(eager)]).toEqual(
          Array(2).fill({ decision: "REDIRECT", pointCode: "A_SPARE" }),
        )
        await owner.post("/points", { points: [patient.to] })
        expect(await enter(patient)).toEqual({ decision: "ALLOW" })
      }
    })

    test("the LMS sends no pallet to an occupied or allocated point, and a refused wave allocates nothing", async () => {
      const [stray, blocked] = [await journey(lms), await journey(lms, { whenOccupied: "wait" })]
      await stray.tell(2, "CANCEL", at(blocked.to))
      expect(await blocked.tell(2, "APPLY_ENTER", { pointCode: blocked.to })).toEqual({ decision: "WAIT" })

      const before = await lms.books()
      const inbound = (to?: string) => ({ bizId: unique("B"), pallet: unique("P"), from: "FROM", to })
      const refusal = await lms.post("/inbounds", { orders: [inbound(), inbound(stray.to), inbound(stray.to)] })
      expect(refusal.message).toContain(stray.to)
      expect(await lms.books()).toEqual(before)
    })
  })
}
