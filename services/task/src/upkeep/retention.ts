import { Clock, Effect, Layer, Schedule } from "effect"
import { Settings } from "../config/settings.ts"
import { Engine } from "../engine/engine.ts"
import { Store } from "../store/store.ts"
import { purge } from "./purge.ts"

/** Purges by the `retention` setting, and does nothing without one. Replicas may all do so at once. */
export const retentionLayer = Layer.effectDiscard(
  Effect.gen(function* () {
    const { retention } = yield* Settings
    if (!retention) return
    const store = yield* Store
    const { submit } = yield* Engine
    yield* Clock.currentTimeMillis.pipe(
      Effect.flatMap((now) => purge(store, { cutoff: now - retention["purge-after"], submit })),
      Effect.flatMap((count) =>
        count.purged > 0 ? Effect.annotateLogs(Effect.log("Closed tasks were purged"), { ...count }) : Effect.void,
      ),
      Effect.catch(({ message }) => Effect.logWarning(`A purge failed, and is tried again: ${message}`)),
      Effect.catchDefect((defect) => Effect.logError("A purge died", defect)),
      Effect.repeat(Schedule.spaced(retention.every)),
      Effect.forkScoped,
    )
  }),
)
