import { Effect } from "effect"
import type { Checker } from "./checker.ts"
import type { Fleet } from "./fleet.ts"
import type { Replicas } from "./replicas.ts"
import type { World } from "./world.ts"

export const audit = { actor: "operator", reason: "by the script" }

/** Follows the runbook. It finds tasks only by their attention, and knows the floor as a person who walks it does. */
export const operate = (world: World, checker: Checker, site: Replicas, fleets: Record<string, Fleet>) => {
  const act = (call: string, { id }, more = {}) => (
    checker.count(call),
    site.call(call, { taskId: id, ...audit, ...more })
  )

  const bookByHand = Effect.fnUntraced(function* (task) {
    const stopped = yield* act("ResolveCallback", task, { step: "RESOLVE_STEP_STOP" })
    if (!stopped.task || checker.of(task.id).booked) return
    checker.booked(task.id, task.eventId, "by hand")
    yield* act("ResolveCallback", task, { step: "RESOLVE_STEP_CONFIRM", eventId: task.eventId })
  })

  const settle = (task) => {
    const seen = checker.of(task.id)
    fleets[task.externalSystem].scrap(task)
    if (seen.live > 0 || seen.inTransit > 0) return Effect.void
    if (task.eventId) return act("ReleaseCarrier", task)
    if (seen.deliveredTo) return act("ForceFinishTask", task, { actualPointCode: seen.deliveredTo })
    const startPointCode = seen.strandedAt ?? ""
    if (task.status === "TASK_STATUS_FAILED" && world.chance(0.7)) {
      return act("RetryTask", task, { orderIsDead: true, orderName: task.orderName, startPointCode })
    }
    // An order that may be sent again is not dead.
    if (task.status === "TASK_STATUS_ISSUING") return Effect.void
    return act("ForceCancelTask", task, { actualPointCode: startPointCode })
  }

  const lookAt = (task) => {
    const seen = checker.of(task.id)
    switch (task.attentionReason.slice("ATTENTION_REASON_".length)) {
      case "CALLBACK_FAILING":
        return seen.isPoisoned && task.eventId ? bookByHand(task) : Effect.void
      case "ACTION_UNANSWERED":
        return act("AnswerAction", task, { decision: "ACTION_DECISION_ALLOW" })
      case "CONTRADICTION":
        return act("AcknowledgeAttention", task, { attentionReason: task.attentionReason })
      case "LOAD_LOST":
        return task.requestedEndPointCode && seen.deliveredTo
          ? act("ForceFinishTask", task, { actualPointCode: seen.deliveredTo })
          : settle(task)
      default:
        return (task.out && !task.status.endsWith("CALLBACK_PENDING")) || task.status === "TASK_STATUS_FAILED"
          ? settle(task)
          : Effect.void
    }
  }

  const busy = new Set<string>()
  return Effect.gen(function* () {
    yield* Effect.sleep(5000)
    const { tasks } = yield* site.call("ListTasks", { filter: { attention: true }, pageSize: 1000 })
    for (const { id } of tasks.filter((task) => !busy.has(task.id))) {
      busy.add(id)
      const look = Effect.flatMap(site.call("GetTask", { taskId: id }), ({ task }) =>
        task.attention ? lookAt(task) : Effect.void,
      )
      world.outside.fork(Effect.map(look, () => busy.delete(id)))
    }
  }).pipe(Effect.forever)
}
