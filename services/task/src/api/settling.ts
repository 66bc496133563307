import { Effect } from "effect"
import { channelOf } from "../config/settings.ts"
import { isResting, owedToOwner } from "../lifecycle/owed.ts"
import { isCallbackPending, outcomeOf, type Side, type Task } from "../lifecycle/task.ts"
import type { ApiContext } from "./context.ts"
import { taskError } from "./errors.ts"

/** When a call that has set off outside calls stops waiting for them, and what it then says. */
export const makeSettling = ({ settings, engine, rulesOf }: ApiContext) => {
  const isSynchronous = ({ spec }: Task) => {
    const owner = settings.owners[spec.ownerService]
    return owner !== undefined && channelOf(settings, owner) !== "mq"
  }

  /** A call that waits for a slot to an unreachable peer is not worth waiting for. */
  const hasRested = (task: Task, side: Side) =>
    isResting(task, side, rulesOf(task)) || (!task[side].calling && engine.lanes.of(task, side)?.isTurningAway === true)

  return {
    hasRested,
    callbackHasRested: (task: Task) =>
      !isCallbackPending(task.status) || !isSynchronous(task) || hasRested(task, "owner"),

    /** Fails if the owner should have confirmed by now. `what` is the thing that is recorded all the same. */
    checkCallback: (task: Task, what: string) => {
      if (!isCallbackPending(task.status) || !isSynchronous(task) || !owedToOwner(task, rulesOf(task)))
        return Effect.succeed(task)
      const { taskNo, ownerService } = task.spec
      const recorded = `The ${what} is recorded, and task ${taskNo} is ${task.status}`
      const event = outcomeOf(task)?.toLowerCase()
      return Effect.fail(
        task.owner.failures > 0
          ? taskError(
              "CALLBACK_FAILED",
              task,
              `${recorded}. ${ownerService} did not book the ${event}, and will be called again: ${task.lastError}`,
            )
          : taskError(
              "CALLBACK_PENDING",
              task,
              `${recorded}. ${ownerService} has not yet confirmed the ${event}, and is called until it does`,
            ),
      )
    },
  }
}
