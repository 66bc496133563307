import { existsSync } from "node:fs"
import { Effect } from "effect"
import { usage } from "./failure.ts"

// The service's modules are loaded only by the commands that need them, so that client commands start quickly.

export const settingsOf = Effect.fnUntraced(function* (file: string) {
  if (!existsSync(file)) {
    return yield* usage(
      `There is no configuration ${file}`,
      'Name one with --config, or write one with "nl-task init".',
    )
  }
  const { loadSettings } = yield* Effect.promise(() => import("../config/load.ts"))
  return yield* loadSettings(file)
})

export const loadService = Effect.promise(() => import("../service.ts"))

export const loadUpkeep = Effect.promise(() => import("../upkeep/index.ts"))

export const loadChecks = Effect.promise(() => import("./checks.ts"))
