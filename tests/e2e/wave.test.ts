import { expect, test } from "bun:test"
import { Effect, Random, Stream } from "effect"
import { audit, readRecords } from "../../services/demo/src/audit.ts"
import { chance, drawInbound, drawOutbound } from "../../services/demo/src/journeys.ts"
import { caps, docks, startSite, transferPoints } from "../../services/demo/src/site.ts"
import { createTasks, isFinal } from "../../services/demo/src/tasks.ts"
import { testScope } from "../support/index.ts"
import { floorStaff } from "./wave-floor.fixture.ts"

/** It fixes the wave, its cancels and the draws of faults, though not how the processes interleave. */
const seed = Number(process.env.NL_TEST_SEED ?? 1)
const pallets = 300

const faults = [
  ...Object.entries({ busy: 0.05, rejected: 0.02, "lost-request": 0.02 }).map(([kind, rate]) => ({ kind, rate })),
  ...["dispatch", "ask", "cancel", "release"].map((call) => ({ kind: "lost-reply", call, rate: 0.05 })),
  ...["lost-report", "repeated-report"].map((kind) => ({ kind, rate: 0.05 })),
  ...["to-pick", "carrying"].map((phase) => ({ kind: "fail", phase, rate: 0.02 })),
  { kind: "cancel-unasked", phase: "to-pick", rate: 0.01 },
  { kind: "ignored-cancel", rate: 0.2 },
]

const cancelMoments = ["TASK_STATUS_ISSUING", "TASK_STATUS_ISSUED", "TASK_STATUS_EXECUTING"]

/** Vehicles wait at the first dock until it is cleared. The last stays occupied, and they are sent elsewhere. */
const [busyDock, deadDock] = docks.slice(-2)

const planWave = Effect.gen(function* () {
  const plan = { inbounds: [], outbounds: [], loads: [], waitAt: [], redirectFrom: [] }
  for (let serial = 0; serial < pallets; serial += 2) {
    const inbound = yield* drawInbound(serial, true)
    const mustWait = yield* chance(0.12)
    if (mustWait) plan.waitAt.push(inbound.to)
    else if (yield* chance(0.15)) plan.redirectFrom.push(inbound.to)
    plan.inbounds.push({ ...inbound, whenOccupied: mustWait ? "wait" : "redirect" })

    const { load, journey } = yield* drawOutbound(serial + 1, true)
    plan.loads.push(load)
    plan.outbounds.push({ ...journey, whenOccupied: journey.to === busyDock ? "wait" : "redirect" })
  }
  return plan
})

const releaseWave = Effect.fnUntraced(function* (site) {
  const plan = yield* planWave
  yield* site.stock(plan.loads)
  const batches = [yield* site.receive(plan.inbounds), yield* site.wms.open(plan.outbounds)]
  yield* site.lms.setPoints(Array.from({ length: 60 }, (_, index) => `A09_01_${index + 10}`))
  yield* site.lms.setPoints([...plan.waitAt, ...plan.redirectFrom], true)
  yield* site.wms.setPoints([busyDock, deadDock], true)
  for (const system of Object.keys(caps.systems)) {
    yield* site.simulator.configure(system, { gates: ["enter"] })
    for (const fault of faults) yield* site.simulator.addFault(system, fault)
  }

  const tasks = (yield* Effect.forEach(batches, (batch) => createTasks(site, batch))).flat()
  const doomed = yield* Random.shuffle(tasks)
  const cancelAt = new Map()
  for (const { id } of doomed.slice(20, 80)) cancelAt.set(id, yield* Random.choice(cancelMoments))
  return { ...plan, cancelNow: doomed.slice(0, 20), cancelAt }
})

test(`${pallets} two-leg pallets get through cancels, occupied points and faults with the books right`, async () => {
  await using scope = testScope()
  const run = (effect) => scope.run(effect)
  const site = await run(startSite({ callbackType: "grpc", stepMs: 0, backOffMs: 20, seed }))
  const wave = await run(Random.withSeed(releaseWave(site), seed))
  const staff = floorStaff(site, run)
  const clearable = new Map([...wave.waitAt.map((point) => [point, site.lms]), [busyDock, site.wms]])

  const cancels = wave.cancelNow.map(staff.cancel)
  const cancelUnderWay = ({ task, event }) =>
    Effect.sync(() => {
      if (event && wave.cancelAt.get(task.id) === event.status && wave.cancelAt.delete(task.id))
        cancels.push(staff.cancel(task))
    })
  await run(Effect.forkScoped(Stream.runForEach(site.api.watchTasks({ cursor: "" }), cancelUnderWay)))

  // Vehicles stand still until the caps are full, so that those are put to the test however slow the machine is.
  const drive = (system) => run(site.simulator.configure(system, { stepMs: 20 }))
  const cues = [
    [({ peaks }) => peaks.systems.WCS >= caps.systems.WCS, () => drive("WCS")],
    [
      ({ peaks }) => transferPoints.some((point) => peaks.points[point] >= caps.transferPoint),
      () => Promise.all(["ACS", "AGV"].map(drive)),
    ],
    [({ orders }) => orders.length > pallets, () => run(site.simulator.send("POST", "/systems/ACS/restart"))],
  ]
  const round = async () => {
    const ledger = await staff.round(clearable)
    if (cues[0]?.[0](ledger)) await cues.shift()[1]()
    return staff.openTasks()
  }
  const deadline = performance.now() + 200_000
  while ((await round()) > 0 && performance.now() < deadline) await Bun.sleep(50)
  await Promise.all(cancels)

  const records = await run(readRecords(site))
  // Those that only wait their turn are left to the audit, so that a failure shows what jams the floor.
  const jammed = records.tasks.filter((task) => !isFinal(task) && !/CREATED|READY/.test(task.status))
  expect(jammed.map((task) => `${task.externalSystem} ${task.status} ${task.attention} ${task.lastError}`)).toEqual([])
  expect(records.tasks).toHaveLength(2 * pallets)
  expect(audit(records)).toEqual([])

  const { ledger, books } = records
  const stillOccupied = new Set([...wave.redirectFrom, deadDock, ...clearable.keys()])
  expect(Object.entries(ledger.carriers).filter(([, point]) => stillOccupied.has(point))).toEqual([])

  // The floors: a wave in which little happened proves little.
  const orders = [...books.LMS.orders, ...books.WMS.orders]
  const arrived = orders.filter(({ status }) => status === "DONE")
  const struck = await Promise.all(
    Object.keys(caps.systems).map(async (name) => (await run(site.simulator.send("GET", `/systems/${name}`))).struck),
  )
  const seen = {
    finishes: arrived.length,
    cancels: orders.length - arrived.length,
    ordersStopped: ledger.orders.filter(({ state }) => state === "cancelled").length,
    redirects: arrived.filter(({ pallet, destination }) => ledger.carriers[pallet] !== destination).length,
    faults: struck.flatMap(Object.values).reduce((sum, count) => sum + count),
    ...staff.done,
  }
  const floors = {
    finishes: 180,
    cancels: 15,
    ordersStopped: 2,
    redirects: 20,
    waits: 5,
    faults: 80,
    retries: 2,
    newOrders: 5,
    resumes: 2,
  }
  expect(Object.entries(floors).filter(([name, floor]) => !(seen[name] >= floor))).toEqual([])
  expect(cues).toEqual([])
}, 240_000)
