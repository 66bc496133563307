import { CancelTaskRequest, GetTaskRequest, type Task, TaskStatus } from "@nl-task/contracts"
import { Effect, Random } from "effect"
import { chance, drawInbound, drawOutbound } from "./journeys.ts"
import type { Site } from "./site.ts"
import { createTasks } from "./tasks.ts"

/** How long a fault is left for the person at the console, before the fleet's own staff mend it. */
const repairMs = 90_000

const openJourney = Effect.fnUntraced(function* (site: Site, serial: number) {
  const hasTwoLegs = yield* chance(0.35)
  if (yield* chance(0.55)) return yield* site.receive([yield* drawInbound(serial, hasTwoLegs)])
  const { load, journey } = yield* drawOutbound(serial, hasTwoLegs)
  yield* site.stock([load])
  return yield* site.wms.open([journey])
})

/** The order fails before the pick. Unless someone has dealt with the task by then, it resumes after the repair. */
const breakDown = Effect.fnUntraced(function* (site: Site, { id, externalSystem, vehicleCode, orderName }: Task) {
  yield* site.simulator.addFault(externalSystem, { kind: "fail", phase: "to-pick", carrier: vehicleCode, times: 1 })
  yield* Effect.sleep(repairMs)
  const { task } = yield* site.api.getTask(GetTaskRequest.create({ taskId: id }))
  if (task?.status !== TaskStatus.FAILED) return
  yield* site.simulator.send("POST", `/systems/${externalSystem}/orders/${orderName}/resume`)
})

const callOff = (site: Site, { id }: Task) =>
  site.api.cancelTask(CancelTaskRequest.create({ taskId: id, actor: "planner", reason: "The order was changed" })).pipe(
    Effect.delay(500),
    // It may come too late, as on a real floor.
    Effect.ignore,
  )

const runJourney = Effect.fnUntraced(function* (site: Site, serial: number) {
  const [first] = yield* createTasks(site, yield* openJourney(site, serial))
  if (!first) return
  if (serial % 45 === 3) yield* breakDown(site, first)
  else if (yield* chance(0.05)) yield* callOff(site, first)
})

/** About 45 inbounds and outbounds a minute, of one or two legs, with now and then a cancel or a vehicle's fault. */
export const runTraffic = Effect.fnUntraced(function* (site: Site) {
  for (let serial = 0; ; serial++) {
    yield* Effect.forkChild(Effect.catch(runJourney(site, serial), ({ message }) => Effect.logWarning(message)))
    // Busier and calmer spells, of some minutes each.
    yield* Effect.sleep((yield* Random.nextBetween(300, 2300)) * (1 + 0.4 * Math.sin(serial / 60)))
  }
})
