import { ActionDecision, cleanText, limits } from "@nl-task/contracts"
import { Effect } from "effect"
import { CallFailure } from "../call-failure.ts"
import type { Answer } from "../lifecycle/task.ts"

export const allow: Answer = { decision: "ALLOW" }

export const refused = (message: string): CallFailure =>
  new CallFailure({ kind: "refused", message: cleanText(message) })

/** Reads an owner's answer to enter or leave. Whatever is not a clear yes leaves the vehicle waiting. */
export const toAnswer = ({
  decision,
  pointCode = "",
}: {
  readonly decision: string
  readonly pointCode?: string
}): Effect.Effect<Answer, CallFailure> => {
  if (decision === ActionDecision.ALLOW) return Effect.succeed(allow)
  if (decision !== ActionDecision.REDIRECT) return Effect.succeed({ decision: "WAIT" })
  return pointCode !== "" && cleanText(pointCode, limits.codeLength) === pointCode
    ? Effect.succeed({ decision: "REDIRECT", pointCode })
    : Effect.fail(refused(`The owner answered REDIRECT without a point code of 1 to ${limits.codeLength} characters`))
}
