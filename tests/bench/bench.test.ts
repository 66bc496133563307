import { expect, test } from "bun:test"
import { join } from "node:path"
import { Effect } from "effect"
import { temporaryFolder } from "../support/index.ts"
import { nlTask } from "./contenders/nl-task.ts"
import { compare } from "./driver/compare.ts"

const limitMs = 120_000
const bench = (...args) => Bun.$`${process.execPath} ${join(import.meta.dir, "main.ts")} ${args}`
const smallest = ["--seconds=0.01", "--warm-up=0.01", "--rounds=1"]

test.concurrent(
  "the lifecycle scenario runs on both wires, and its results can be kept and reported",
  async () => {
    await using folder = await temporaryFolder()
    const file = join(folder.path, "results.json")
    const printed = await bench(...smallest, "--json", file).text()
    expect(printed).toMatch(/\| nl-task, SQLite, gRPC +\| +64 \| +\d/)
    expect(printed).toMatch(/\| nl-task, SQLite, JSON +\| +64 \| +\d/)
    expect(await bench("report", file).text()).toContain(printed.trim())
  },
  limitMs,
)

test.concurrent(
  "the large store is seeded by today's rules, and each of its reads is answered",
  async () => {
    await using cache = await temporaryFolder()
    const args = ["large", "--store=sqlite", "--closed=100", "--waiting=20", ...smallest]
    expect(
      await bench(...args)
        .env({ ...process.env, XDG_CACHE_HOME: cache.path })
        .text(),
    ).toContain("a task's history")
  },
  limitMs,
)

/** Runs the real service, and lets `spoil` tamper with the first task just before the check. */
const runSpoilt = (spoil) => {
  const contender = nlTask("spoilt", {}, {}, (service, ledger) => {
    let first
    return Effect.succeed({
      create: (request) => ((first ??= request), service.create(request)),
      finalCount: async () => {
        const uncounted = spoil(ledger, first.bizId) ?? 0
        return (await service.finalCount()) - uncounted
      },
    })
  })
  return Effect.runPromise(compare([contender], { warmUpSeconds: 0.01, seconds: 0.01, rounds: 1, inFlight: [1] }))
}

test.concurrent.each([
  ["a second dispatch", (ledger, bizId) => ledger.dispatch(bizId, "1"), /dispatches 2, callbacks 1/],
  ["a second callback", (ledger, bizId) => ledger.callback(bizId), /dispatches 1, callbacks 2/],
  ["a call about another task", (ledger) => ledger.callback("OTHER"), /OTHER was not expected/],
  ["a task that the store does not show as final", () => 1, /\d+ of \d+ are final/],
])(
  "a run fails on %s",
  async (_, spoil, fault) => {
    expect(await runSpoilt(spoil).catch(({ message }) => message)).toMatch(fault)
  },
  limitMs,
)
