import type { Task as TaskMessage } from "@nl-task/contracts"
import { type Definition, type RequestOf, type ResponseOf } from "@nl-task/grpc"
import { Effect, type Stream } from "effect"
import { Settings } from "../config/settings.ts"
import { type ApplyOptions, Engine } from "../engine/engine.ts"
import { taskNotFound } from "../engine/jobs.ts"
import type { Audit, Command } from "../lifecycle/command.ts"
import { type Task, taskIdOfOrder } from "../lifecycle/task.ts"
import { Store } from "../store/store.ts"
import { taskMessage } from "../wire/task-message.ts"
import { actorOf, type Caller, canSee } from "./access.ts"
import { type ApiError, fieldError } from "./errors.ts"

export type Handlers<D extends Definition> = {
  readonly [K in keyof D]: (
    request: RequestOf<D[K]>,
    caller: Caller,
  ) => D[K]["responseStream"] extends true
    ? Stream.Stream<ResponseOf<D[K]>, ApiError>
    : Effect.Effect<ResponseOf<D[K]>, ApiError>
}

/** How a request names its task. */
export interface TaskName {
  readonly taskId: string
  readonly taskNo: string
  readonly orderName?: string
}

export const shown = (task: Task, { role }: Caller): TaskMessage =>
  taskMessage(task, role === "external-system" ? "system" : "full")

/** An operator's action needs a name: the token's, or one that the request gives. */
export const auditOf = (request: Audit, caller: Caller) => {
  const actor = actorOf(caller, request.actor.trim())
  return actor
    ? Effect.succeed<Audit>({ actor, reason: request.reason })
    : Effect.fail(fieldError("INVALID_FIELD", "actor", "is required: say who you are"))
}

/** What all handlers share. */
export const makeContext = Effect.gen(function* () {
  const settings = yield* Settings
  const store = yield* Store
  const engine = yield* Engine

  const idByTaskNo = (taskNo: string) =>
    Effect.flatMap(store.lookups.byTaskNo([taskNo]), (found) => {
      const id = found.get(taskNo)
      return id === undefined ? Effect.fail(taskNotFound(taskNo, "task_no")) : Effect.succeed(id)
    })

  const idOf = ({ taskId, taskNo, orderName }: TaskName): Effect.Effect<number, ApiError> => {
    if (taskNo !== "") {
      return Effect.filterOrFail(
        idByTaskNo(taskNo.trim().toUpperCase()),
        (id) => taskId === "0" || id === Number(taskId),
        () => fieldError("INVALID_FIELD", "task_no", "names another task than task_id"),
      )
    }
    if (taskId !== "0") return Effect.succeed(Number(taskId))
    if (!orderName) return Effect.fail(fieldError("INVALID_FIELD", "task_id", "or task_no is required"))
    const id = taskIdOfOrder(orderName)
    return id === undefined ? Effect.fail(taskNotFound(orderName, "order_name")) : Effect.succeed(id)
  }

  /** Another's task is answered exactly as a missing one is, in the caller's own words for it. */
  const about = <A>(name: TaskName, use: (id: number) => Effect.Effect<A, ApiError>) =>
    Effect.mapError(Effect.flatMap(idOf(name), use), (error) =>
      name.taskNo !== "" && error._tag === "Refusal" && error.reason === "TASK_NOT_FOUND"
        ? taskNotFound(name.taskNo, "task_no")
        : error,
    )

  return {
    settings,
    store,
    engine,
    rulesOf: (task: Task) => engine.policy.rulesFor(task.spec),
    read: (name: TaskName, caller: Caller, { payloads = true } = {}) =>
      about(name, (id) =>
        Effect.flatMap(store.lookups.tasks([id], { payloads }), ([task]) =>
          task && canSee(caller, task) ? Effect.succeed(task) : Effect.fail(taskNotFound(id)),
        ),
      ),
    apply: (name: TaskName, caller: Caller, command: Command, until?: ApplyOptions["until"]) =>
      about(name, (id) =>
        Effect.flatMap(engine.apply(id, command, { isVisible: (task) => canSee(caller, task), until }), (applied) =>
          Effect.map(store.lookups.withPayloads(applied.task), (task) => ({ ...applied, task })),
        ),
      ),
  }
})

export type ApiContext = Effect.Success<typeof makeContext>
