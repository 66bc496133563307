import { Effect } from "effect"

// The service's modules are loaded only by the commands that need them, so that client commands start quickly.

export const settingsOf = (file: string) =>
  Effect.flatMap(
    Effect.promise(() => import("../config/load.ts")),
    ({ loadSettings }) => loadSettings(file),
  )

export const loadService = Effect.promise(() => import("../service.ts"))

export const loadUpkeep = Effect.promise(() => import("../upkeep/index.ts"))

export const loadChecks = Effect.promise(() => import("./checks.ts"))
