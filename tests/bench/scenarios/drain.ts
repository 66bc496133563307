import { freePort } from "@nl-task/servers"
import { Array as Arr, Effect } from "effect"
import { createAll, launch, type StoreKind, storeNames } from "../contenders/nl-task.ts"
import { Ledger } from "../driver/ledger.ts"
import { checkSettledOnce, closedLoop, nextRequest, patiently, untilAllFinal } from "../driver/loop.ts"
import { medians, timeMs } from "../driver/statistics.ts"
import { httpOwnerStub } from "../driver/stubs.ts"
import type { Options } from "../options.ts"
import { onEachStore, type Scenario } from "./scenario.ts"

const audit = { actor: "bench", reason: "measuring" }

/** While the owner is down, feedback is answered with an error that says it is recorded. */
const unlessRecorded = (error: Error) => {
  if (!/CALLBACK_(FAILED|PENDING)/.test(error.message)) throw error
}

/** Tasks pile up behind a pause, which is lifted. Their callbacks pile up behind a dead owner, which comes back. */
const drainOnce = Effect.fnUntraced(function* (options: Options, store: StoreKind) {
  const ledger = new Ledger()
  const port = yield* freePort
  const owners = { LMS: { url: `http://127.0.0.1:${port}` } }
  const service = yield* launch(ledger, options, { store, wire: "json", owners })
  const requests = Arr.makeBy(options.backlog, nextRequest)
  const dispatched = Promise.all(requests.map(({ bizId }) => ledger.expect(bizId).dispatched))

  const dispatchesMs = yield* patiently(async () => {
    await service.call("Pause", { scope: {}, ...audit })
    await createAll(service, requests)
    return timeMs(() => Promise.all([service.call("Resume", { scope: {}, ...audit }), dispatched]))
  })
  yield* patiently(async () => {
    const ids = await dispatched
    const report = () => service.finish(ids.pop() as string).catch(unlessRecorded)
    await closedLoop(Math.min(64, ids.length), () => ids.length > 0, report)
  })
  yield* httpOwnerStub(ledger, port)
  const callbacksMs = yield* patiently(() =>
    timeMs(() =>
      Promise.all([service.call("RetryCallbacks", { ownerService: "LMS", ...audit }), untilAllFinal(service, ledger)]),
    ),
  )
  yield* checkSettledOnce(service, ledger)
  return {
    tasks: options.backlog,
    "dispatches per s": (options.backlog * 1000) / dispatchesMs,
    "callbacks per s": (options.backlog * 1000) / callbacksMs,
  }
}, Effect.scoped)

export const drain: Scenario = {
  about: "a backlog of dispatches after a pause, and of callbacks after an owner's outage",
  run: onEachStore((options, store) =>
    Effect.map(Effect.replicateEffect(drainOnce(options, store), options.rounds), (rows) => ({
      tables: [{ title: `Draining a backlog, ${storeNames[store]}`, rows: [medians(rows)] }],
    })),
  ),
}
