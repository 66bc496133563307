import { CallbackStatus, type Task, TaskStatus, type TransportTaskServiceService } from "@nl-task/contracts"
import type { Client, RpcError } from "@nl-task/grpc"
import { Effect } from "effect"
import { isSameOwner } from "./callback.ts"
import type { Execute } from "./executor.ts"
import type { Callback } from "./handler.ts"
import type { Markers } from "./marker.ts"

const isFinal = ({ status }: Task) => status === TaskStatus.FINISHED || status === TaskStatus.CANCELLED

/** A task has an event id from its outcome on. An operator who books by hand stops its callbacks first. */
const waitsFor = (task: Task, eventId: string) => task.eventId === eventId && !isFinal(task) && !task.callbackStopped

/** Takes an outcome from the broker to its confirmation. Success means ack, and failure means nack. */
export const fiveSteps = (tasks: Client<typeof TransportTaskServiceService>, markers: Markers, execute: Execute) => {
  const report = ({ taskId, eventId }: Callback, result: CallbackStatus, errorMessage = "") =>
    tasks.receiveCallbackResult({ taskId, taskNo: "", eventId, result, errorMessage })

  const reportFailure = (callback: Callback) => (error: RpcError) =>
    Effect.ignore(report(callback, CallbackStatus.FAILED, `${error.reason}: ${error.message}`))

  const find = (taskId: string) =>
    tasks.getTask({ taskId, taskNo: "", brief: true }).pipe(
      Effect.map(({ task }) => task),
      Effect.catchIf(
        (error) => error.reason === "TASK_NOT_FOUND",
        () => Effect.succeed(undefined),
      ),
    )

  return Effect.fnUntraced(function* (callback: Callback): Effect.fn.Return<void, RpcError> {
    const { eventId } = callback

    // 1. Does the task still wait for this event?
    const task = yield* find(callback.taskId)
    if (!task || !isSameOwner(task.ownerService, callback.ownerService)) {
      return yield* Effect.logWarning(`Dropped ${eventId}: nl-task has no such task of this owner`)
    }
    // A marker is left over if a report arrived and its reply did not.
    if (!waitsFor(task, eventId)) return yield* isFinal(task) ? markers.delete(eventId) : Effect.void

    if (!(yield* markers.has(eventId))) {
      // 2. The handler. Since this copy was published, the load may have turned out lost, or been found.
      const { actualPointCode, picked } = task
      yield* Effect.tapError(execute({ ...callback, actualPointCode, picked }), reportFailure(callback))
      // 3. From here on, only the report is repeated.
      yield* markers.set(eventId)
    }

    // 4 and 5.
    yield* report(callback, CallbackStatus.SUCCESS)
    yield* markers.delete(eventId)
  })
}
