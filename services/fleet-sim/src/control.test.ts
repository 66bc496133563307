import { expect, test } from "bun:test"
import { startSimulator } from "./simulator.ts"

const start = async (seed = 1) => {
  const sim = await startSimulator({ systems: { ACS: { format: "http", stepMs: 0 } }, seed })
  const call = (url, method, body) => fetch(url, { method, body: JSON.stringify(body), proxy: false })
  return {
    control: (method, path, body) => call(`http://${sim.control}${path}`, method, body),
    dispatch: (orderName, endPointCode = "B") =>
      call(`${sim.systems.ACS.url}/tasks`, "POST", { orderName, vehicleCode: "P", startPointCode: "A", endPointCode }),
    [Symbol.asyncDispose]: sim.stop,
  }
}

test("the ledger shows one carrier in two moves", async () => {
  await using sim = await start()
  await sim.dispatch("1")
  await sim.dispatch("2", "C")
  for (let step = 0; step < 5; step++) await sim.control("POST", "/systems/ACS/step")
  expect(await (await sim.control("GET", "/ledger")).json()).toMatchObject({
    carriers: { P: "C" },
    emptyPicks: [{ order: "2" }],
    peaks: { systems: { ACS: 2 }, points: { A: 2, B: 1, C: 1 }, carriers: { P: 2 } },
  })
})

test("a seed replays the faults that strike at a rate", async () => {
  const statuses = async (seed) => {
    await using sim = await start(seed)
    await sim.control("POST", "/systems/ACS/faults", { kind: "busy", rate: 0.5 })
    const seen = []
    for (let order = 0; order < 20; order++) seen.push((await sim.dispatch(String(order))).status)
    return seen
  }
  const first = await statuses(1)
  expect(new Set(first)).toEqual(new Set([200, 429]))
  expect(await statuses(1)).toEqual(first)
  expect(await statuses(2)).not.toEqual(first)
})

test("a misspelt fault is refused", async () => {
  await using sim = await start()
  expect((await sim.control("POST", "/systems/ACS/faults", { kind: "busy", time: 1 })).status).toBe(400)
})
