import type { Reason } from "@nl-task/contracts"
import type { Task } from "./task.ts"

/** Why a command was not applied. The task is unchanged. */
export interface Refusal {
  readonly _tag: "Refusal"
  readonly reason: Reason
  readonly message: string
  /** The request's field that is at fault, if one is. */
  readonly field?: string | undefined
}

export const refusal = (reason: Reason, message: string, field?: string): Refusal => ({
  _tag: "Refusal",
  reason,
  message,
  field,
})

/** A refusal that says where the task stands. */
export const refusalOf = ({ spec, status }: Task, reason: Reason, advice: string, field?: string): Refusal =>
  refusal(reason, `Task ${spec.taskNo} is ${status}: ${advice}`, field)
