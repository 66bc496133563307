import { Array as Arr, Effect } from "effect"
import type { Contender } from "../contenders/contender.ts"
import { createAll, launch, nlTask, type StoreKind } from "../contenders/nl-task.ts"
import { httpStub } from "../driver/http.ts"
import { nextRequest } from "../driver/loop.ts"
import type { TaskRequest } from "../driver/requests.ts"
import type { Options } from "../options.ts"
import { type Scenario, variants } from "./scenario.ts"

/**
 * Each blocker is taken by a move that never ends, and the urgent tasks are spread over them. The ledger expects none
 * of those, so the run fails if one is dispatched. The driver's own moves count against a cap that they never reach,
 * so that the end of each makes admission look at what waits.
 */
const behind = (
  options: Options,
  store: StoreKind,
  name: string,
  blockers: Array<Partial<TaskRequest>>,
): Contender => ({
  name,
  start: Effect.fnUntraced(function* (ledger) {
    const running = yield* launch(ledger, options, {
      store,
      settings: { points: { "FULL_*": { cap: 1 } } },
      systems: { ACS: { cap: 10_000 }, STALLED: { url: yield* httpStub(() => {}), query: "none" } },
    })
    const stalled = blockers.map((blocker) => ({ ...nextRequest(), ...blocker, externalSystem: "STALLED" }))
    const urgent = blockers.flatMap((blocker) =>
      Arr.makeBy(Math.ceil(options.blocked / blockers.length), () => ({ ...nextRequest(), ...blocker, priority: 9 })),
    )
    yield* Effect.promise(async () => {
      await createAll(running, stalled)
      await running.call("Pause", { scope: { pointPrefix: "PAUSED" }, actor: "bench", reason: "measuring" })
      await createAll(running, urgent)
    })
    return running
  }),
})

const fullPoints = (count: number) => Arr.makeBy(count, (index) => ({ endPointCode: `FULL_${index}` }))

export const blocked: Scenario = {
  about: "behind 50,000 more urgent tasks that full points, a carrier or a pause hold back",
  run: variants("Behind blocked tasks", (options, store) => [
    behind(options, store, "none blocked", []),
    behind(options, store, "by a full point", fullPoints(1)),
    behind(options, store, "by 1,000 full points", fullPoints(1000)),
    behind(options, store, "by a carrier", [{ vehicleCode: "BUSY" }]),
    behind(options, store, "by a pause", [{ endPointCode: "PAUSED" }]),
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
