import type { Result } from "../driver/compare.ts"

export interface Table {
  readonly title: string
  /** Keyed by column heading. A figure that could not be measured is NaN, or null in a file. */
  readonly rows: ReadonlyArray<Readonly<Record<string, string | number | null>>>
}

export interface Target {
  readonly name: string
  readonly measured: number
  readonly bound: "at least" | "at most"
  readonly limit: number
}

/** What a scenario found. */
export interface Outcome {
  readonly tables: ReadonlyArray<Table>
  readonly targets?: ReadonlyArray<Target>
}

const target =
  (bound: Target["bound"]) =>
  (name: string, measured: number, limit: number): Target => ({ name, measured, bound, limit })

export const atLeast = target("at least")
export const atMost = target("at most")

const lifecycleRow = (result: Result) => ({
  contender: result.name,
  "in flight": result.inFlight,
  "per s": result.perSecond,
  "p50 ms": result.p50Ms,
  "p99 ms": result.p99Ms,
  MiB: result.memoryMiB,
  "service µs": result.serviceUs,
  "database µs": result.databaseUs,
  "driver µs": result.driverUs,
})

/** Each result's rate over that of the first one at as many in flight. */
export const withShares = (results: ReadonlyArray<Result>) =>
  results.map((result) => {
    const first = results.find(({ inFlight }) => inFlight === result.inFlight) ?? result
    return { ...result, share: result.perSecond / first.perSecond }
  })

export const shareTable = (title: string, results: ReadonlyArray<Result>): Table => ({
  title,
  rows: withShares(results).map((result) => ({ ...lifecycleRow(result), "share of first": result.share })),
})

export const together = (outcomes: ReadonlyArray<Outcome>): Outcome => ({
  tables: outcomes.flatMap(({ tables }) => tables),
  targets: outcomes.flatMap(({ targets = [] }) => targets),
})

export const lifecycleTable = (title: string, results: ReadonlyArray<Result>): Table => ({
  title,
  rows: results.map(lifecycleRow),
})
