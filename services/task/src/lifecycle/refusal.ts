import type { Reason } from "@nl-task/contracts"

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
