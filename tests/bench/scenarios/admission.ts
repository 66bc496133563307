import { Array as Arr, Effect } from "effect"
import type { Contender } from "../contenders/contender.ts"
import { createAll, launch, nlTask, type StoreKind } from "../contenders/nl-task.ts"
import { httpStub } from "../driver/http.ts"
import { nextRequest } from "../driver/loop.ts"
import type { TaskRequest } from "../driver/requests.ts"
import type { Options } from "../options.ts"
import { type Scenario, variants } from "./scenario.ts"

/**
 * Urgent tasks that all have `blocker` in common, behind one move that never ends. The ledger expects none of them,
 * so the run fails if one is dispatched.
 */
const behind = (name: string, options: Options, store: StoreKind, blocker: Partial<TaskRequest>): Contender => ({
  name,
  start: Effect.fnUntraced(function* (ledger) {
    const running = yield* launch(ledger, options, {
      store,
      settings: { points: { FULL: { cap: 1 } } },
      systems: { STALLED: { url: yield* httpStub(() => {}), query: "none" } },
    })
    const urgent = Arr.makeBy(options.blocked, () => ({ ...nextRequest(), ...blocker, priority: 9 }))
    yield* Effect.promise(async () => {
      await running.create({ ...nextRequest(), ...blocker, externalSystem: "STALLED" })
      await running.call("Pause", { scope: { pointPrefix: "PAUSED" }, actor: "bench", reason: "measuring" })
      await createAll(running, urgent)
    })
    return running
  }),
})

export const blocked: Scenario = {
  about: "behind 50,000 more urgent tasks that a point's cap, a carrier or a pause holds back",
  run: variants("Behind blocked tasks", (options, store) => [
    nlTask("none blocked", options, { store }),
    behind("by a point's cap", options, store, { endPointCode: "FULL" }),
    behind("by a carrier", options, store, { vehicleCode: "BUSY" }),
    behind("by a pause", options, store, { endPointCode: "PAUSED" }),
  ]),
}

export const caps: Scenario = {
  about: "admission under caps on points and on the external system",
  run: variants("Under caps", (options, store) => {
    const capped = (name: string, pointCap: number, cap: number) =>
      nlTask(name, options, { store, settings: { points: { "*": { cap: pointCap } } }, systems: { ACS: { cap } } })
    return [
      nlTask("no caps", options, { store }),
      capped("caps that are never reached", 1000, 1000),
      capped("1 move at each point", 1, 1000),
      capped("16 moves in the system", 1000, 16),
    ]
  }),
}
