import type { Effect, Scope } from "effect"
import type { Options } from "../options.ts"
import type { Outcome } from "../results/outcome.ts"

export interface Scenario {
  /** For --help. */
  readonly about: string
  readonly run: (options: Options) => Effect.Effect<Outcome, { readonly message: string }, Scope.Scope>
}

/** The options as a plan for `compare`, with the scenario's own numbers in flight unless others were asked for. */
export const planOf = (options: Options, inFlight: ReadonlyArray<number> = [64]) => ({
  ...options,
  inFlight: options.inFlight ?? inFlight,
})
