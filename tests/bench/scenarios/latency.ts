import { join } from "node:path"
import { startProgram } from "@nl-task/servers"
import { Effect } from "effect"
import { emptyDatabase, nlTask } from "../contenders/nl-task.ts"
import { compare } from "../driver/compare.ts"
import { median, timeMs } from "../driver/statistics.ts"
import { atLeast, shareTable } from "../results/outcome.ts"
import { planOf, type Scenario } from "./scenario.ts"

const delayMs = 2

const roundTripMs = async (url: string) => {
  await using sql = new Bun.SQL(url, { max: 1 })
  const timesMs = []
  for (let trip = 0; trip < 100; trip++) timesMs.push(await timeMs(() => sql`select 1`))
  return median(timesMs)
}

export const latency: Scenario = {
  about: `PostgreSQL ${delayMs} ms away, at 512 in flight`,
  run: Effect.fnUntraced(function* (options) {
    const database = yield* emptyDatabase("postgres")
    const url = new URL(database.url)
    const proxy = yield* startProgram({ main: join(import.meta.dir, "delay-proxy.ts"), args: [url.port, `${delayMs}`] })
    url.port = String(proxy.ready().port)
    const measuredMs = yield* Effect.promise(() => roundTripMs(url.href))

    const far = `${delayMs} ms added (a round trip took ${measuredMs.toFixed(1)} ms)`
    const contenders = [
      nlTask("direct", options, { store: "postgres" }),
      nlTask(far, options, { store: { ...database, url: url.href } }),
    ]
    const results = yield* compare(contenders, planOf(options, [512]))
    return {
      tables: [shareTable("A distant PostgreSQL", results)],
      targets: results
        .filter(({ name, inFlight }) => name === far && inFlight === 512)
        .map(({ perSecond }) => atLeast(`PostgreSQL ${delayMs} ms away: per s, 512 in flight`, perSecond, 2000)),
    }
  }),
}
