import assert from "node:assert"
import { limits } from "@nl-task/contracts"
import { Array as Arr, Effect } from "effect"
import { createAll, launch, type NlTask, type StoreKind, storeNames } from "../contenders/nl-task.ts"
import { Ledger } from "../driver/ledger.ts"
import { closedLoop, forSeconds, nextRequest } from "../driver/loop.ts"
import { medians, timeMs } from "../driver/statistics.ts"
import { cpuUs } from "../driver/usage.ts"
import type { Options } from "../options.ts"
import { atLeast } from "../results/outcome.ts"
import { bothStores, onEachStore, type Scenario } from "./scenario.ts"

/** One batch is made ready while the other is stored. */
const batchesInFlight = 2

const storeFor = async (service: NlTask, seconds: number) => {
  const before = await service.countOf("READY")
  const usedUs = cpuUs(service.pids.service)
  let count = 0
  const ms = await timeMs(() =>
    closedLoop(batchesInFlight, forSeconds(seconds), () => {
      count += limits.batchSize
      return createAll(service, Arr.makeBy(limits.batchSize, nextRequest))
    }),
  )
  assert.equal((await service.countOf("READY")) - before, count, "Not every task was stored once")
  return { "tasks per s": (count * 1000) / ms, "service µs": (cpuUs(service.pids.service) - usedUs) / count }
}

const run = Effect.fnUntraced(function* (options: Options, store: StoreKind) {
  const service = yield* launch(new Ledger(), options, { store })
  // Paused, so that storing is measured and not dispatching.
  yield* Effect.promise(() => service.call("Pause", { scope: {}, actor: "bench", reason: "measuring" }))
  yield* Effect.promise(() => storeFor(service, options.warmUpSeconds))
  const row = medians(
    yield* Effect.replicateEffect(
      Effect.promise(() => storeFor(service, options.seconds)),
      options.rounds,
    ),
  )
  const name = `BatchCreateTasks, ${storeNames[store]}`
  return {
    tables: [{ title: name, rows: [{ "batch size": limits.batchSize, ...row }] }],
    targets: store === "sqlite" ? [atLeast(`${name}: tasks per s`, row["tasks per s"], 20_000)] : [],
  }
})

export const batch: Scenario = {
  about: "tasks stored per second by BatchCreateTasks",
  run: onEachStore(run, bothStores),
}
