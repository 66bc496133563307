import { basename, join } from "node:path"
import { findProgram, StartFailed, temporaryFolder } from "@nl-task/servers"
import { Console, Effect } from "effect"
import { inNamespace } from "../contenders/namespace.ts"
import { nameOf, nlTaskOn, type Wire } from "../contenders/nl-task.ts"
import { restate } from "../contenders/restate.ts"
import { temporal } from "../contenders/temporal.ts"
import { batchedGraphile, dbos, graphile, installPeers } from "../contenders/workers.ts"
import { compareApart, type Result } from "../driver/compare.ts"
import type { Options } from "../options.ts"
import { dependencies } from "../peers/package.json"
import { lastLineOf } from "../results/machine.ts"
import { atLeast, atMost, lifecycleTable, type Outcome } from "../results/outcome.ts"
import { bothStores, planOf, type Scenario } from "./scenario.ts"

const targetsOf = (results: ReadonlyArray<Result>, wire: Wire) => {
  const [sqlite, postgres] = [nameOf("sqlite", wire), nameOf("postgres", wire)]
  const batched = "graphile-worker, batched"
  const figures = { perSecond: "rate", p50Ms: "p50", memoryMiB: "memory" }
  const ratio = (ours: string, theirs: string, figure: keyof typeof figures, inFlight: number) => {
    const of = (name: string) => results.find((row) => row.name === name && row.inFlight === inFlight)?.[figure] ?? NaN
    return [`${ours} ÷ ${theirs}: ${figures[figure]}, ${inFlight} in flight`, of(ours) / of(theirs)] as const
  }
  return [
    ...[64, 512].map((inFlight) => atLeast(...ratio(sqlite, "Restate", "perSecond", inFlight), 3)),
    atLeast(...ratio(sqlite, batched, "perSecond", 64), 2),
    atMost(...ratio(sqlite, "Restate", "p50Ms", 1), 0.5),
    atMost(...ratio(sqlite, "Restate", "memoryMiB", 512), 0.25),
    ...[64, 512].map((inFlight) => atLeast(...ratio(postgres, "Restate", "perSecond", inFlight), 2)),
    ...[64, 512].map((inFlight) => atLeast(...ratio(postgres, batched, "perSecond", inFlight), 1)),
  ].filter(({ measured }) => !Number.isNaN(measured))
}

const versionOf = (program: string) => [basename(program), lastLineOf(program, "--version")] as const

const versionsOf = (programs: ReadonlyArray<string>) => ({
  title: "Versions of the peers",
  rows: [...Object.entries(dependencies).filter(([name]) => !name.startsWith("vega")), ...programs.map(versionOf)].map(
    ([name, version]) => ({ name, version }),
  ),
})

/** The comparison itself, which peers-in-namespace.ts runs. */
export const comparePeers = Effect.fnUntraced(function* (options: Options) {
  const temporalIfInstalled = yield* Effect.matchEffect(findProgram("temporal"), {
    onSuccess: (program) => Effect.succeed([program]),
    onFailure: ({ message }) => Effect.as(Console.error(`  Temporal is left out, since ${message}`), []),
  })
  const contenders = [
    ...nlTaskOn(options.stores ?? bothStores, options),
    ...[restate, batchedGraphile, graphile, dbos].map((peer) => peer(options.peerRuntime)),
    ...temporalIfInstalled.map((program) => temporal(program, options.peerRuntime)),
  ]
  const results = yield* compareApart(contenders, planOf(options, [1, 64, 512]))
  const byLoad = results.toSorted((a, b) => a.inFlight - b.inFlight)
  return {
    tables: [lifecycleTable("Beside the peers", byLoad), versionsOf([options.peerRuntime, ...temporalIfInstalled])],
    targets: options.wires.flatMap((wire) => targetsOf(results, wire)),
  }
})

export const peers: Scenario = {
  about: "beside Restate, graphile-worker, DBOS and Temporal, at 1, 64 and 512 in flight",
  run: Effect.fnUntraced(function* (options) {
    yield* installPeers
    const file = join(yield* temporaryFolder("peers"), "outcome.json")
    const command = [process.execPath, join(import.meta.dir, "peers-in-namespace.ts"), JSON.stringify(options), file]
    const child = yield* Effect.acquireRelease(
      Effect.try(() => Bun.spawn(inNamespace(command), { stdio: ["ignore", "inherit", "inherit"] })),
      (started) => Effect.promise(() => (started.kill(), started.exited)),
    )
    if ((yield* Effect.promise(() => child.exited)) !== 0) {
      return yield* new StartFailed({ message: "The comparison failed in its network namespace, as shown above" })
    }
    return yield* Effect.promise((): Promise<Outcome> => Bun.file(file).json())
  }),
}
