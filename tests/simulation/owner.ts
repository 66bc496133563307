import { Effect } from "effect"
import { CallFailure } from "../../services/task/src/call-failure.ts"
import type { Checker } from "./checker.ts"
import type { Peer, Replicas } from "./replicas.ts"
import type { World } from "./world.ts"

export const anyDock = (world: World) => `DOCK_${world.between(1, 100)}`

/** A scripted owner with an inbox. `viaBroker` puts a broker before it, which delivers late, twice, or not at all. */
export const ownerOf = (viaBroker: boolean, world: World, checker: Checker, site: () => Replicas): Peer => {
  const handle = (callback) => {
    const seen = checker.of(callback.taskId)
    if (seen.isPoisoned || world.fault(0.05)) return (checker.count("failed handlers"), false)
    if (seen.booked !== "by its owner") checker.booked(callback.taskId, callback.eventId, "by its owner")
    return true
  }

  const consume = Effect.fnUntraced(function* (callback) {
    const { taskId, eventId } = callback
    for (let delayMs = world.latency(); ; delayMs = 3000) {
      yield* Effect.sleep(delayMs)
      const { task } = yield* site().call("GetTask", { taskId })
      if (!task.status.endsWith("CALLBACK_PENDING") || task.callbackStopped) return
      const isBooked = handle(callback)
      const result = isBooked ? "CALLBACK_STATUS_SUCCESS" : "CALLBACK_STATUS_FAILED"
      const reported = yield* site().attempt("ReceiveCallbackResult", { taskId, eventId, result })
      if (isBooked && reported?._tag === "Success") return
    }
  })

  const deliver = (callback) => {
    checker.callbackArrived(callback)
    if (!viaBroker) {
      return handle(callback)
        ? { _tag: "Handled", eventId: callback.eventId }
        : new CallFailure({ kind: "refused", message: "no" })
    }
    for (let copies = world.fault(0.05) ? world.pick([0, 2]) : 1; copies > 0; copies--)
      world.outside.fork(consume(callback))
    return { _tag: "Stored" }
  }

  const relay = ({ eventType }) => {
    if (eventType !== "EVENT_TYPE_APPLY_ENTER" || world.chance(0.6)) return { decision: "ALLOW" }
    return world.chance(0.5) ? { decision: "WAIT" } : { decision: "REDIRECT", pointCode: anyDock(world) }
  }

  return { calls: { deliver, relay } }
}
