import { Array as Arr, Console, Effect } from "effect"
import type { Contender, Running } from "../contenders/contender.ts"
import type { Options } from "../options.ts"
import { Ledger } from "./ledger.ts"
import { checkSettledOnce, measure, type Sample } from "./loop.ts"
import { medians } from "./statistics.ts"

export interface Result extends Sample {
  readonly name: string
  readonly inFlight: number
}

type Plan = Pick<Options, "warmUpSeconds" | "seconds" | "rounds"> & { readonly inFlight: ReadonlyArray<number> }

/** A contender that is ready to be measured. */
export interface Entrant {
  readonly name: string
  readonly ledger: Ledger
  readonly running: Running
}

const leastWarmUpInFlight = 64

/** At the highest load of the plan, so that connections are open as well as code compiled. */
export const warmUp = ({ running, ledger }: Entrant, plan: Plan) =>
  measure(running, ledger, Math.max(leastWarmUpInFlight, ...plan.inFlight), plan.warmUpSeconds)

const enter = Effect.fnUntraced(function* ({ name, start }: Contender, plan: Plan) {
  const ledger = new Ledger()
  const entrant: Entrant = { name, ledger, running: yield* start(ledger) }
  yield* warmUp(entrant, plan)
  return entrant
})

const summarise = (runs: ReadonlyArray<Result>): Array<Result> =>
  Object.values(Arr.groupBy(runs, ({ name, inFlight }) => `${name} ${inFlight}`)).map((group) => ({
    ...medians<Sample>(group),
    name: group[0].name,
    inFlight: group[0].inFlight,
  }))

/** Measures the entrants in turns, checks that every task settled once, and gives the medians. */
export const race = Effect.fnUntraced(function* (entrants: ReadonlyArray<Entrant>, plan: Plan) {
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
  return summarise(runs)
})

/** Starts, warms up and races the contenders. All stay up throughout, which suits those that do nothing while idle. */
export const compare = (contenders: ReadonlyArray<Contender>, plan: Plan) =>
  Effect.forEach(contenders, (contender) => enter(contender, plan)).pipe(
    Effect.flatMap((entrants) => race(entrants, plan)),
    Effect.scoped,
  )

/** The same, but each round starts each contender anew and alone, so that none works during another's turn. */
export const compareApart = (contenders: ReadonlyArray<Contender>, plan: Plan) =>
  Effect.forEach(Arr.replicate(contenders, plan.rounds).flat(), (contender) =>
    compare([contender], { ...plan, rounds: 1 }),
  ).pipe(Effect.map((races) => summarise(races.flat())))
