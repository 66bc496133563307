import type { Reason } from "@nl-task/contracts"
import { type RpcError, rpcError } from "@nl-task/grpc"
import type { SqlError } from "@nl-task/sql"
import type { Unavailable } from "../engine/job.ts"
import type { Refusal } from "../lifecycle/refusal.ts"
import type { Task } from "../lifecycle/task.ts"

/** Every way in which a handler can fail. */
export type ApiError = RpcError | Refusal | Unavailable | SqlError

const retryAfterMs = 500

export const toRpcError = (error: ApiError): RpcError => {
  switch (error._tag) {
    case "RpcError":
      return error
    case "Refusal":
      return rpcError(error.reason, error.message, {
        violations: error.field ? [{ field: error.field, description: error.message }] : [],
      })
    case "Unavailable":
      return rpcError(error.reason, error.message, { retryAfterMs })
    case "SqlError":
      return rpcError("STORE_UNAVAILABLE", `The database failed (${error.message}); call again`, { retryAfterMs })
  }
}

/** An error about a task that exists. The metadata tells a program where the task stands. */
export const taskError = (reason: Reason, { spec, status }: Task, message: string): RpcError =>
  rpcError(reason, message, {
    metadata: { task_id: String(spec.id), task_no: spec.taskNo, status: `TASK_STATUS_${status}` },
  })

export const fieldError = (reason: Reason, field: string, description: string): RpcError =>
  rpcError(reason, `${field} ${description}`, { violations: [{ field, description }] })

/** The error for a name that is not among those configured, if it is not. */
export const unknownName = (
  reason: Reason,
  field: string,
  name: string,
  known: ReadonlyArray<string>,
): RpcError | undefined =>
  known.includes(name)
    ? undefined
    : fieldError(reason, field, `is ${name}, which is not configured; use one of: ${known.join(", ")}`)
