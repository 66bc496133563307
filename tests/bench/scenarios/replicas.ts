import { Effect } from "effect"
import type { Contender } from "../contenders/contender.ts"
import { emptyDatabase, launch, type NlTask } from "../contenders/nl-task.ts"
import { compare } from "../driver/compare.ts"
import type { Options } from "../options.ts"
import { shareTable } from "../results/outcome.ts"
import { planOf, type Scenario } from "./scenario.ts"

/** Each call goes to the next replica, as behind a load balancer. */
const balanced = (name: string, count: number, options: Options): Contender => ({
  name,
  start: Effect.fnUntraced(function* (ledger) {
    const store = yield* emptyDatabase("postgres")
    const all = yield* Effect.replicateEffect(launch(ledger, options, { store }), count)
    let turn = 0
    const next = () => all[turn++ % count] as NlTask
    return {
      create: (request) => next().create(request),
      finish: (id) => next().finish(id),
      finalCount: () => next().finalCount(),
      pids: { service: all.flatMap(({ pids }) => pids.service), database: store.pids },
    }
  }),
})

export const replicas: Scenario = {
  about: "three replicas on one PostgreSQL",
  run: (options) =>
    Effect.map(
      compare([balanced("one replica", 1, options), balanced("three replicas", 3, options)], planOf(options)),
      (results) => ({ tables: [shareTable("Replicas on PostgreSQL", results)] }),
    ),
}
