import { setTimeout } from "node:timers/promises"
import { Effect } from "effect"
import { launch, type NlTask, type Setup, type StoreKind, storeNames } from "../contenders/nl-task.ts"
import { race, warmUp } from "../driver/compare.ts"
import { Ledger } from "../driver/ledger.ts"
import { median, quantile, timeMs } from "../driver/statistics.ts"
import { largeDatabase } from "../large/cache.ts"
import { type Read, readsOf } from "../large/reads.ts"
import * as site from "../large/site.ts"
import type { Options } from "../options.ts"
import { atLeast, atMost, shareTable, withShares } from "../results/outcome.ts"
import { bothStores, onEachStore, planOf, type Scenario } from "./scenario.ts"

const idleRepeats = 7
/** Between reads beside the lifecycles: as many as twenty operators who each click once a second. */
const readPauseMs = 50

/** Times each read in turn. */
const makeReader = (service: NlTask, reads: Record<string, Read>) => {
  const kinds = Object.entries(reads).map(([name, read]) => ({
    name,
    read,
    idle: [] as Array<number>,
    busy: [] as Array<number>,
  }))
  let turn = 0
  const readNext = async (when: "idle" | "busy") => {
    const kind = kinds[turn++ % kinds.length] as (typeof kinds)[number]
    kind[when].push(await timeMs(() => service.call(...kind.read)))
  }
  return { kinds, readNext }
}

const run = Effect.fnUntraced(function* (options: Options, store: StoreKind) {
  const enter = Effect.fnUntraced(function* (name: string, database: Pick<Setup, "store">) {
    const ledger = new Ledger()
    const { owners, systems, settings } = site
    return { name, ledger, running: yield* launch(ledger, options, { ...database, owners, systems, settings }) }
  })
  const full = yield* enter("large", { store: yield* largeDatabase(store, options) })
  const empty = yield* enter("empty", { store })
  for (const entrant of [full, empty]) yield* warmUp(entrant, planOf(options))

  const { kinds, readNext } = makeReader(full.running, yield* Effect.promise(() => readsOf(full.running)))
  yield* Effect.replicateEffect(
    Effect.promise(() => readNext("idle")),
    kinds.length * idleRepeats,
  )
  const meanwhile = () => Promise.all([readNext("busy"), setTimeout(readPauseMs)])
  const read = { ...full, name: "large, with reads", running: { ...full.running, meanwhile } }
  const results = yield* race([empty, full, read], planOf(options))

  const [closed, waiting] = [options.closed, options.waiting].map((count) => count.toLocaleString("en"))
  const name = `${closed} closed and ${waiting} waiting tasks, ${storeNames[store]}`
  const rows = kinds.map(({ name, idle, busy }) => ({
    read: name,
    "median ms": median(idle),
    "slowest ms": quantile(idle, 1),
    "under load: median ms": median(busy),
    "under load: slowest ms": quantile(busy, 1),
  }))
  return {
    tables: [shareTable(name, results), { title: `Reads of ${name}`, rows }],
    targets: [
      atMost(`${name}: ms until ready`, full.running.readyMs, 1000),
      ...withShares(results)
        .filter((result) => result.name === full.name)
        .map(({ share, inFlight }) => atLeast(`${name}: share of the empty rate, ${inFlight} in flight`, share, 0.8)),
      atMost(`${name}: slowest read, ms`, Math.max(...kinds.flatMap(({ idle }) => idle)), 50),
      atMost(`${name}: slowest read under load, ms`, Math.max(...kinds.flatMap(({ busy }) => busy)), 50),
    ],
  }
})

export const large: Scenario = {
  about: "start, rate and every kind of read with 1,000,000 closed and 100,000 waiting tasks",
  run: onEachStore(run, bothStores),
}
