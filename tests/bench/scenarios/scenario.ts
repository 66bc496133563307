import { Effect, type Scope } from "effect"
import type { Contender } from "../contenders/contender.ts"
import { type StoreKind, storeNames } from "../contenders/nl-task.ts"
import { compare } from "../driver/compare.ts"
import type { Options } from "../options.ts"
import { type Outcome, shareTable, together } from "../results/outcome.ts"

type Run = Effect.Effect<Outcome, { readonly message: string }, Scope.Scope>

export interface Scenario {
  /** For --help. */
  readonly about: string
  readonly run: (options: Options) => Run
}

export const bothStores = ["sqlite", "postgres"] as const

/** The options as a plan for `compare`, with the scenario's own numbers in flight unless others were asked for. */
export const planOf = (options: Options, inFlight: ReadonlyArray<number> = [64]) => ({
  ...options,
  inFlight: options.inFlight ?? inFlight,
})

/** Runs on each store in turn: on the scenario's own, unless others were asked for. */
export const onEachStore =
  (run: (options: Options, store: StoreKind) => Run, stores: ReadonlyArray<StoreKind> = ["sqlite"]) =>
  (options: Options): Run =>
    Effect.map(
      Effect.forEach(options.stores ?? stores, (store) => Effect.scoped(run(options, store))),
      together,
    )

/** Compares variants of nl-task with the first of them. */
export const variants = (title: string, contenders: (options: Options, store: StoreKind) => Array<Contender>) =>
  onEachStore((options, store) =>
    Effect.map(compare(contenders(options, store), planOf(options)), (results) => ({
      tables: [shareTable(`${title}, ${storeNames[store]}`, results)],
    })),
  )
