import { cleanText } from "@nl-task/contracts"
import { Data, Formatter } from "effect"

/** An owner that cannot start. The message names the option that is at fault. */
export class StartError extends Data.TaggedError("StartError")<{ readonly message: string }> {}

/** Whatever was thrown, as text that any channel can carry and any store can keep. */
export const describe = (thrown: unknown): string => {
  if (thrown instanceof AggregateError && thrown.message === "") return describe(thrown.errors[0])
  if (thrown instanceof Error) return cleanText(thrown.message || thrown.name)
  return cleanText(typeof thrown === "string" ? thrown : Formatter.format(thrown))
}
