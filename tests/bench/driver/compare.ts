import { Array as Arr, Console, Effect } from "effect"
import type { Contender } from "../contenders/contender.ts"
import type { Options } from "../options.ts"
import { Ledger } from "./ledger.ts"
import { checkSettledOnce, measure, type Sample } from "./loop.ts"
import { medians } from "./statistics.ts"

export interface Result extends Sample {
  readonly name: string
  readonly inFlight: number
}

type Plan = Pick<Options, "warmUpSeconds" | "seconds" | "rounds"> & { readonly inFlight: ReadonlyArray<number> }

const warmUpInFlight = 64

/** Starts the contenders, warms each up, measures them in turns, and checks that every task settled once. */
const heat = Effect.fnUntraced(function* (contenders: ReadonlyArray<Contender>, plan: Plan) {
  const entrants = []
  for (const { name, start } of contenders) {
    const ledger = new Ledger()
    const running = yield* start(ledger)
    yield* measure(running, ledger, warmUpInFlight, plan.warmUpSeconds)
    entrants.push({ name, ledger, running })
  }
  const runs: Array<Result> = []
  for (let round = 0; round < plan.rounds; round++) {
    for (const inFlight of plan.inFlight) {
      for (const { name, ledger, running } of entrants) {
        const sample = yield* measure(running, ledger, inFlight, plan.seconds)
        yield* Console.error(`  ${name}, ${inFlight} in flight: ${Math.round(sample.perSecond)} per s`)
        runs.push({ name, inFlight, ...sample })
      }
    }
  }
  for (const { running, ledger } of entrants) yield* checkSettledOnce(running, ledger)
  return runs
}, Effect.scoped)

const summarise = (runs: ReadonlyArray<Result>): Array<Result> =>
  Object.values(Arr.groupBy(runs, ({ name, inFlight }) => `${name} ${inFlight}`)).map((group) => ({
    ...medians<Sample>(group),
    name: group[0].name,
    inFlight: group[0].inFlight,
  }))

/** The medians of each contender. All stay up throughout, which suits those that do nothing while idle. */
export const compare = (contenders: ReadonlyArray<Contender>, plan: Plan) =>
  Effect.map(heat(contenders, plan), summarise)

/** The same, but each round starts each contender anew and alone, so that none works during another's turn. */
export const compareApart = (contenders: ReadonlyArray<Contender>, plan: Plan) =>
  Effect.forEach(Arr.replicate(contenders, plan.rounds).flat(), (contender) =>
    heat([contender], { ...plan, rounds: 1 }),
  ).pipe(Effect.map((heats) => summarise(heats.flat())))
