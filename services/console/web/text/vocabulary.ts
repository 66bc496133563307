import type * as contract from "@nl-task/contracts"
// The contract has event types as plain text. Only the type is taken, so none of the service is bundled.
import type { EventType } from "../../../task/src/lifecycle/event-types.ts"

/** A word for every value of a generated enum. */
type Words<Enum, Word = string> = Readonly<Record<Exclude<keyof Enum, "UNSPECIFIED" | "UNRECOGNIZED">, Word>>

/** What each language must name. A value that is added to the contract fails the type check until it has words. */
export interface Vocabulary {
  readonly status: Words<typeof contract.TaskStatus>
  readonly callbackStatus: Words<typeof contract.CallbackStatus>
  readonly wait: Words<typeof contract.WaitKind>
  readonly attention: Words<typeof contract.AttentionReason, { readonly title: string; readonly advice: string }>
  readonly operation: Words<typeof contract.Operation, Explained>
  readonly bulk: Words<typeof contract.BulkAction, Explained>
  readonly actionType: Words<typeof contract.ActionType>
  readonly decision: Words<typeof contract.ActionDecision>
  readonly health: Words<typeof contract.PeerHealth>
  readonly event: Readonly<Record<EventType, string>>
  readonly error: Readonly<Record<contract.Reason | "UNREACHABLE", string>>
}

export interface Explained {
  readonly title: string
  readonly consequence: string
}

/** The short name of an enum's value, such as READY for TASK_STATUS_READY. Undefined if it is unset or too new. */
export const nameOf = <Enum extends Record<string, string>>(values: Enum, value: Enum[keyof Enum]) =>
  Object.keys(values).find((name) => values[name] === value && name !== "UNSPECIFIED" && name !== "UNRECOGNIZED") as
    | keyof Words<Enum>
    | undefined

/** The word for an enum's value. */
export const wordFor = <Enum extends Record<string, string>, Word>(
  words: Words<Enum, Word>,
  values: Enum,
  value: Enum[keyof Enum],
): Word | undefined => {
  const name = nameOf(values, value)
  return name === undefined ? undefined : words[name]
}

/** The word for a code that comes as plain text. One that only a newer service knows is shown as it is. */
export const wordForCode = (words: Readonly<Record<string, string>>, code: string): string => words[code] ?? code
