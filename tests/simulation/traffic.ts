import { Effect } from "effect"
import type { Checker } from "./checker.ts"
import { fleetKinds } from "./fleet.ts"
import { audit } from "./operator.ts"
import { anyDock } from "./owner.ts"
import type { Replicas } from "./replicas.ts"
import type { World } from "./world.ts"

const systems = Object.keys(fleetKinds)

/** What the owners ask for, and what an impatient operator does to it. */
export const makeTraffic = (world: World, checker: Checker, site: Replicas) => {
  let made = 0
  const requestFor = (ownerService: string, vehicleCode: string) => ({
    ownerService,
    vehicleCode,
    requestId: `R${++made}`,
    bizType: "MOVE",
    bizId: `B${made}`,
    handlerCode: "MOVE",
    externalSystem: world.pick(systems),
    startPointCode: `IN_${made}`,
    endPointCode: world.chance(0.2) ? anyDock(world) : `RACK_${made}`,
    priority: world.between(0, 3),
    held: world.chance(0.03),
    notBefore: world.chance(0.03) ? new Date(world.now + 5000) : undefined,
  })

  const meddle = Effect.fnUntraced(function* ({ id: taskId, held }) {
    const seen = checker.of(taskId)
    seen.isPoisoned = world.chance(0.001)
    if (!held && world.chance(0.8)) return
    yield* Effect.sleep(world.between(0, 3000))
    if (held) return yield* site.call("IssueTask", { taskId })
    if (world.chance(0.6)) return yield* site.call("CancelTask", { taskId })
    if (world.chance(0.9)) return yield* site.call("ChangeDestination", { taskId, endPointCode: anyDock(world) })
    seen.wasOverruled = true
    checker.count("blind forces")
    return yield* site.call(world.pick(["ForceFinishTask", "ForceCancelTask"]), { taskId, ...audit })
  })

  /** One move, or a journey of two legs. Some carriers are used again while their last task is still open. */
  const order = Effect.fnUntraced(function* (most: number) {
    const first = requestFor(
      world.pick(["SYNC", "SYNC", "MQ"]),
      `P${world.chance(0.1) ? made - world.between(0, 50) : made}`,
    )
    const requests = [first]
    if (most > 1 && world.chance(0.15)) {
      const startAfter = world.pick(["START_AFTER_FINISHED", "START_AFTER_PHYSICAL_FINISH"])
      requests.push({
        ...requestFor(first.ownerService, first.vehicleCode),
        predecessorRequestId: first.requestId,
        startAfter,
      })
    }
    const { results } = yield* site.call("BatchCreateTasks", { requests })
    for (const { task } of results) {
      checker.created(task)
      world.outside.fork(meddle(task))
    }
  })

  const pause = Effect.gen(function* () {
    const request = {
      scope: world.chance(0.5) ? { externalSystem: world.pick(systems) } : { pointPrefix: "DOCK_1" },
      ...audit,
    }
    checker.count("pauses")
    yield* site.call("Pause", request)
    yield* Effect.sleep(3000)
    yield* site.call("Resume", request)
  })

  return { order, pause, made: () => made }
}
