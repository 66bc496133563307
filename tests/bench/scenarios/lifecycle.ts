import { Effect } from "effect"
import { nlTaskOn } from "../contenders/nl-task.ts"
import { compare } from "../driver/compare.ts"
import { lifecycleTable } from "../results/outcome.ts"
import { planOf, type Scenario } from "./scenario.ts"

export const lifecycle: Scenario = {
  about: "lifecycles per second on SQLite at 64 in flight, over gRPC and JSON (the default)",
  run: (options) =>
    Effect.map(compare(nlTaskOn(options.stores ?? ["sqlite"], options), planOf(options)), (results) => ({
      tables: [lifecycleTable("Lifecycles", results)],
    })),
}
