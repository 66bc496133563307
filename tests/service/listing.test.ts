import { beforeAll, expect, test } from "bun:test"
import * as fc from "fast-check"
import { createRequest, eventually, type FakeSite, startFakeSite, suiteScope } from "../support/index.ts"
import { onEachStore } from "./stores.ts"

onEachStore("listing", (store) => {
  const scope = suiteScope()
  let site: FakeSite
  let all: Array<Record<string, string>>

  const pages = async (filter: object, pageSize: number, on = site) => {
    const found: Array<Array<Record<string, string>>> = []
    let pageToken = ""
    do {
      const page = await on.call("ListTasks", { filter, pageSize, pageToken })
      found.push(page.tasks ?? [])
      pageToken = page.nextPageToken ?? ""
    } while (pageToken)
    return found
  }

  const values = {
    ownerService: ["LMS", "WMS"],
    externalSystem: ["ACS", "WCS"],
    bizType: ["IN", "OUT"],
    bizId: ["B1", "B2", "批3", "P1"],
    vehicleCode: ["P1", "P2", "P3", "P4", "P5"],
  }
  const points = ["A", "B", "C", "B1"]

  beforeAll(async () => {
    const nobody = "127.0.0.1:1"
    const settings = {
      owners: { WMS: { target: nobody } },
      "external-systems": { WCS: { driver: "http", url: `http://${nobody}` } },
    }
    site = await scope.use(startFakeSite({ ...settings, "attention-after": { failures: 1_000_000 } }, { store }))
    const fields = Object.entries({ ...values, startPointCode: points, endPointCode: points })
    const request = fc.record(Object.fromEntries(fields.map(([name, choices]) => [name, fc.constantFrom(...choices)])))
    for (const wave of [0, 1, 2]) {
      const sampled = await fc.sample(request, { seed: wave, numRuns: 200 })
      const requests = sampled.map((random, index) =>
        createRequest({ ...random, held: true, requestId: `${wave}-${index}` }),
      )
      await site.call("BatchCreateTasks", { requests })
    }
    await site.call("ActOnTasks", {
      action: "BULK_ACTION_CANCEL",
      filter: { bizId: "B2" },
      actor: "test",
      reason: "test",
    })
    await eventually(
      async () =>
        (await pages({ ownerService: "LMS", statuses: ["TASK_STATUS_CANCEL_CALLBACK_PENDING"] }, 1)).flat().length ===
        0,
    )
    all = (await pages({}, 1000)).flat()
  })

  test("with no filter, every task is listed, newest first", () => {
    expect(all.map(({ requestId }) => requestId)).toEqual(
      Array.from({ length: 600 }, (_, n) => `${Math.floor(n / 200)}-${n % 200}`).reverse(),
    )
  })

  test("any filter, in pages of any size, gives exactly the tasks that match", async () => {
    const times = [...new Set(all.map(({ createdAt }) => createdAt))]
    const filter = fc.record(
      {
        ...Object.fromEntries(
          Object.entries(values).map(([name, choices]) => [name, fc.constantFrom(...choices, "none")]),
        ),
        pointCode: fc.constantFrom(...points),
        search: fc.constantFrom("B1", "P1", all[7].id, all[9].taskNo),
        statuses: fc.subarray([
          "TASK_STATUS_CREATED",
          "TASK_STATUS_CANCELLED",
          "TASK_STATUS_CANCEL_CALLBACK_PENDING",
          "TASK_STATUS_FAILED",
        ]),
        createdAfter: fc.constantFrom(...times),
        createdBefore: fc.constantFrom(...times),
      },
      { requiredKeys: [] },
    )
    const holds = (task, [name, value]) =>
      ({
        pointCode: () => [task.startPointCode, task.endPointCode].includes(value),
        search: () =>
          [task.id, task.taskNo, task.bizId, task.vehicleCode, task.startPointCode, task.endPointCode].includes(value),
        statuses: () => value.length === 0 || value.includes(task.status),
        createdAfter: () => task.createdAt > value,
        createdBefore: () => task.createdAt < value,
      })[name]?.() ?? task[name] === value
    let matched = 0
    await fc.assert(
      fc.asyncProperty(filter, fc.nat(), fc.integer({ min: 5, max: 400 }), async (wide, pick, pageSize) => {
        const fields = Object.entries(wide).filter((_, index) => (pick + index) % 3 === 0)
        const expected = all.filter((task) => fields.every((field) => holds(task, field))).map(({ id }) => id)
        expect((await pages(Object.fromEntries(fields), pageSize)).flat().map(({ id }) => id)).toEqual(expected)
        matched += Number(expected.length > 0)
      }),
      { seed: 1, numRuns: 60 },
    )
    expect(matched).toBeGreaterThan(20)
  })

  test("min_age leaves out the young", async () => {
    expect((await pages({ minAge: "3600s" }, 10)).flat()).toEqual([])
    expect((await pages({ minAge: "0.001s" }, 1000)).flat()).toHaveLength(600)
  })

  test("a search past many tasks that do not match goes on in a further page", async () => {
    await using own = await startFakeSite({}, { store })
    const wanted = await own.create({ held: true, bizType: "IN", endPointCode: "DOCK" })
    for (let wave = 0; wave < 8; wave++) {
      await own.call("BatchCreateTasks", {
        requests: Array.from({ length: 1000 }, () =>
          createRequest({ held: true, ...(wave % 2 ? { bizType: "IN" } : { endPointCode: "DOCK" }) }),
        ),
      })
    }
    expect(await pages({ bizType: "IN", pointCode: "DOCK" }, 10, own)).toMatchObject([[], [{ id: wanted.id }]])
  })

  test("a page of large tasks stays within what a gRPC client takes", async () => {
    await using own = await startFakeSite({}, { store })
    const requestPayload = { readings: Array.from({ length: 100_000 }, () => 0) }
    for (let count = 0; count < 5; count++) await own.create({ held: true, requestPayload })
    const page = await own.rpc.listTasks({})
    expect(page.tasks[0].requestPayload).toEqual(requestPayload)
    expect(page.nextPageToken).not.toBe("")
    expect((await pages({}, 50, own)).flat()).toHaveLength(5)
  })

  test("a history is paged", async () => {
    const taskId = all.find(({ status }) => status === "TASK_STATUS_CANCELLED")?.id
    const first = await site.call("ListTaskEvents", { taskId, pageSize: 2 })
    const second = await site.call("ListTaskEvents", { taskId, pageSize: 2, pageToken: first.nextPageToken })
    expect([...first.events, ...second.events].map(({ type }) => type)).toEqual([
      "CREATED",
      "CANCEL_REQUESTED",
      "CONFIRMED",
    ])
    expect(second).not.toHaveProperty("nextPageToken")
  })
})
