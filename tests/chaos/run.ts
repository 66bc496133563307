import { Array as Arr, Effect, Random } from "effect"
import { drawFaults, makeSaboteur } from "./faults.ts"
import { drawJourneys, makeClients } from "./load.ts"
import { drain } from "./operator.ts"
import { measureResumption } from "./resumption.ts"
import { type ChaosSite, listTasks, type Pace, startChaosSite } from "./site.ts"
import { verdict } from "./verdict.ts"

export interface ChaosOptions {
  readonly tasks: number
  readonly faults: number
  /** Fixes the journeys and the faults, though not how they fall in time. */
  readonly seed: number
  readonly pace: Pace
  /** Faults whose resumption is timed, one at a time, before the others. */
  readonly timed: ReadonlyArray<"kill" | "freeze">
  readonly onProgress?: (text: string) => void
}

const timedJourneys = 150
/** The load runs on through a fault, but no further ahead of the service than this many faults. */
const sharesAhead = 3
const drainMs = 5 * 60_000

const readBooks = (site: ChaosSite, owner: string) => site.owners[owner].api.call((send) => send("GET", "/books"))

const tally = (items: Iterable<string>) =>
  Object.fromEntries(
    Array.from(Map.groupBy(items, String), ([item, all]) => [item, all.length]).toSorted(([a], [b]) =>
      a.localeCompare(b),
    ),
  )

/** Runs a site through faults under load, lets it come to rest, and judges it. */
export const runChaos = async ({ seed, pace, timed, onProgress, ...wanted }: ChaosOptions) => {
  const [all, faults] = Effect.runSync(
    Random.withSeed(
      Effect.all([
        drawJourneys(wanted.tasks + 3 * timedJourneys * timed.length),
        drawFaults(wanted.faults, pace.holdMs),
      ]),
      seed,
    ),
  )
  const outbounds = all.filter(({ load }) => load).slice(0, timedJourneys * timed.length)
  const journeys = [...new Set(all).difference(new Set(outbounds))]

  const failed = new AbortController()
  const fail = (error: unknown) => failed.abort(error)
  const signal = AbortSignal.any([
    failed.signal,
    AbortSignal.timeout(2 * drainMs + 15_000 * wanted.faults + 20 * wanted.tasks),
  ])
  await using site = await startChaosSite(pace, signal)
  const clients = await makeClients(site)
  const saboteur = makeSaboteur(site, faults, signal, fail)
  // However the run ends, its clients stop and no fault starts a process again.
  await using ending = new AsyncDisposableStack()
  ending.defer(saboteur.calm)
  ending.defer(() => failed.abort())

  const resumptions = []
  for (const [index, share] of Arr.chunksOf(outbounds, timedJourneys).entries())
    resumptions.push(await measureResumption(site, clients, share, timed[index]))

  const startedAt = performance.now()
  const seconds = () => Math.round((performance.now() - startedAt) / 1000)
  const shares: Array<Promise<unknown>> = []
  const edge = (index: number) => Math.round((journeys.length * index) / faults.length)
  for (const index of faults.keys()) {
    await shares.at(-sharesAhead)
    signal.throwIfAborted()
    shares.push(clients.run(journeys.slice(edge(index), edge(index + 1)), pace.gapMs).catch(fail))
    await Bun.sleep(pace.gapMs / 2)
    const fault = await saboteur.strike()
    onProgress?.(`${seconds()} s, ${clients.created.length} tasks: ${fault}`)
    await Bun.sleep(pace.gapMs / 2)
  }
  await Promise.all([saboteur.calm(), ...shares])
  signal.throwIfAborted()
  const stormSeconds = seconds()
  onProgress?.(`${stormSeconds} s: calm`)
  const parked = await drain(site, drainMs + 5 * wanted.tasks)
  const calmSeconds = seconds() - stormSeconds

  const tasks = await listTasks(site.call)
  const breaches = verdict({
    tasks,
    books: { LMS: await readBooks(site, "LMS"), WMS: await readBooks(site, "WMS") },
    ledger: await site.floor("GET", "/ledger"),
    loads: all.flatMap(({ load }) => load ?? []),
    created: clients.created,
    cancelled: clients.cancelled,
    struck: saboteur.struck,
    wanted,
  })
  return {
    breaches,
    resumptions,
    figures: { tasks: tasks.length, faults: saboteur.struck.length, stormSeconds, calmSeconds, ...site.clientCounts },
    outcomes: tally(tasks.map(({ status }) => status)),
    faults: tally(saboteur.struck),
    parked: tally(parked.values()),
    attention: tally(tasks.flatMap(({ attention, attentionReason }) => (attention ? attentionReason : []))),
    complaints: Object.fromEntries(site.complaints),
  }
}
