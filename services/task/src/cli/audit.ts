import { userInfo } from "node:os"
import { Config, Result } from "effect"
import { Flag } from "effect/cli"
import { text } from "./flags.ts"

// A container's user may have no name.
const osUser = (): string =>
  Result.getOrElse(
    Result.try(() => userInfo().username),
    () => `uid ${process.getuid?.()}`,
  )

export const actor = text("actor", "NAME", "Who acts, for the history (NL_TASK_ACTOR)").pipe(
  Flag.withFallbackConfig(Config.String("NL_TASK_ACTOR")),
  Flag.withDefault(osUser()),
)

export const reason = Flag.withAlias(text("reason", "TEXT", "Why, for the history"), "r")
