import { Array as Arr, Effect } from "effect"
import type { Running } from "../contenders/contender.ts"
import { type Ledger, NotSettledOnce } from "./ledger.ts"
import { requestOf } from "./requests.ts"
import { quantile } from "./statistics.ts"
import { cpuUs, memoryMiB, ownCpuUs } from "./usage.ts"

/** How long the tasks in flight may take to settle, once no more are started. */
const patienceMs = 60_000

/** Never the same in two runs, since a cached store may be used again. */
let serial = Date.now() * 100
export const nextRequest = () => requestOf(++serial)

/** Runs `work` this many times at once, each again as soon as it ends, for as long as `goesOn` says. */
export const closedLoop = (inFlight: number, goesOn: () => boolean, work: () => Promise<unknown>) =>
  Promise.all(
    Arr.makeBy(inFlight, async () => {
      do await work()
      while (goesOn())
    }),
  )

export const forSeconds = (seconds: number) => {
  const endMs = performance.now() + seconds * 1000
  return () => performance.now() < endMs
}

/** One task from its creation to its durable final state. Gives the time from its feedback to its callback. */
const lifecycle = async (running: Running, ledger: Ledger) => {
  const request = nextRequest()
  const { dispatched, calledBack } = ledger.expect(request.bizId)
  let feedbackAtMs = 0
  const finished = dispatched.then((id) => {
    feedbackAtMs = performance.now()
    return running.finish(id)
  })
  const [calledBackAtMs] = await Promise.all([calledBack, running.create(request), finished])
  return calledBackAtMs - feedbackAtMs
}

export const untilAllFinal = async (running: Running, ledger: Ledger) => {
  while ((await running.finalCount()) < ledger.size) await Bun.sleep(5)
}

/** Work that is expected to take this long, and would never end if a task were lost. */
export const patiently = <A>(work: () => Promise<A>, seconds = 0) =>
  Effect.timeoutOrElse(Effect.promise(work), {
    duration: seconds * 1000 + patienceMs,
    orElse: () => Effect.die(new NotSettledOnce(`Tasks were still open after a wait of ${patienceMs / 1000} s`)),
  })

export interface Sample {
  readonly perSecond: number
  readonly p50Ms: number
  readonly p99Ms: number
  readonly memoryMiB: number
  /** CPU time per lifecycle. */
  readonly serviceUs: number
  readonly databaseUs: number
  readonly driverUs: number
}

const run = async (running: Running, ledger: Ledger, inFlight: number, seconds: number): Promise<Sample> => {
  const { service, database } = running.pids
  const before = { service: cpuUs(service), database: cpuUs(database), driver: ownCpuUs(), atMs: performance.now() }
  const waitsMs: Array<number> = []
  const goesOn = forSeconds(seconds)
  await Promise.all([
    closedLoop(inFlight, goesOn, async () => waitsMs.push(await lifecycle(running, ledger))),
    running.meanwhile && closedLoop(1, goesOn, running.meanwhile),
  ])
  if (running.isFinalLater) await untilAllFinal(running, ledger)
  const count = waitsMs.length
  return {
    perSecond: (count * 1000) / (performance.now() - before.atMs),
    driverUs: (ownCpuUs() - before.driver) / count,
    serviceUs: (cpuUs(service) - before.service) / count,
    databaseUs: (cpuUs(database) - before.database) / count,
    memoryMiB: memoryMiB([...service, ...database]),
    p50Ms: quantile(waitsMs, 0.5),
    p99Ms: quantile(waitsMs, 0.99),
  }
}

/** Starts lifecycles for this long. The clock runs until the last of them is final. */
export const measure = (running: Running, ledger: Ledger, inFlight: number, seconds: number) =>
  patiently(() => run(running, ledger, inFlight, seconds), seconds)

export const checkSettledOnce = (running: Running, ledger: Ledger) =>
  Effect.promise(async () => ledger.check(await running.finalCount()))
