import { serveOwner } from "@nl-task/execute"
import { startPulsar, startRedis } from "@nl-task/servers"
import { Effect } from "effect"
import type { Contender } from "../contenders/contender.ts"
import { launch, nlTask, type StoreKind, storeNames } from "../contenders/nl-task.ts"
import { compare } from "../driver/compare.ts"
import type { Options } from "../options.ts"
import { atLeast, shareTable, withShares } from "../results/outcome.ts"
import { onEachStore, planOf, type Scenario } from "./scenario.ts"

/** The owner is the real consumer, in the driver's process and without an inbox. The broker and Redis count as database. */
const overMq = (options: Options, store: StoreKind): Contender => ({
  name: "mq",
  start: Effect.fnUntraced(function* (ledger) {
    const [broker, redis] = [yield* startPulsar, yield* startRedis]
    const pulsar = { url: broker.url }
    const running = yield* launch(ledger, options, { store, settings: { "callback-type": "mq", pulsar } })
    const book = ({ bizId }: { bizId: string }) => ledger.callback(bizId)
    yield* serveOwner({
      name: "LMS",
      db: null,
      handlers: [{ code: "LMS_TWO_IN_TASK", finished: book, cancelled: book }],
      mq: { pulsar, redis: redis.url, taskService: { target: running.service.grpc } },
    })
    const database = [...running.pids.database, broker.pid(), redis.pid()]
    return { ...running, isFinalLater: true, pids: { ...running.pids, database } }
  }),
})

/** The broker's JIT compiler is slower to finish than Bun's. */
const warmUpFactor = 2

export const channels: Scenario = {
  about: "callbacks by grpc, feign and mq (Pulsar, Redis and the execute package)",
  run: onEachStore(
    Effect.fnUntraced(function* (options, store) {
      const contenders = [
        nlTask("grpc", options, { store }),
        nlTask("feign", options, { store, wire: "json" }),
        overMq(options, store),
      ]
      const warmUpSeconds = options.warmUpSeconds * warmUpFactor
      const results = yield* compare(contenders, { ...planOf(options), warmUpSeconds })
      return {
        tables: [shareTable(`Channels, ${storeNames[store]}`, results)],
        targets: withShares(results)
          .filter(({ name }) => name === "mq")
          .map(({ share, inFlight }) =>
            atLeast(`mq ÷ grpc, ${storeNames[store]}: rate, ${inFlight} in flight`, share, 0.5),
          ),
      }
    }),
  ),
}
