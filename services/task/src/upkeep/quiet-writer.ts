import { Effect, Record } from "effect"
import { routesOf } from "../callback/routes.ts"
import { Settings } from "../config/settings.ts"
import { Dispatcher } from "../dispatch/dispatcher.ts"
import { driversLayer } from "../dispatch/drivers.ts"
import { makeLanes } from "../engine/lanes.ts"
import { directOutlet } from "../engine/outlet.ts"
import { makePolicy } from "../engine/policy.ts"
import { makeWriter } from "../engine/writer.ts"
import type { Store } from "../store/store.ts"

/** The service's own writer and rules, with no sweeper and no leases, so that nothing it commits starts a call. */
export const quietWriter = Effect.fnUntraced(function* (settings: Settings["Service"], store: Store["Service"]) {
  const drivers = yield* Dispatcher.use(Effect.succeed).pipe(
    Effect.provide(driversLayer),
    Effect.provideService(Settings, settings),
  )
  const relays = Record.map(settings.owners, (owner) => ({ relay: routesOf(settings, owner).actions }))
  const policy = makePolicy(settings, drivers, new Map(Object.entries(relays)))
  const writer = makeWriter(store, policy, makeLanes(settings, policy), directOutlet, () => Effect.void)
  writer.state.isLeasing = false
  yield* Effect.forkScoped(writer.loop)
  return writer
})
