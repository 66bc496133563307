import { expect, test } from "bun:test"
import { Effect } from "effect"
import { faults } from "./faults.ts"
import { simulate } from "./simulate.ts"

const run = (seed: number, tasks: number) => Effect.runPromise(simulate(seed, tasks))

test("the promises hold through every kind of fault", async () => {
  const seen = new Set()
  for (const seed of [1, 2, 3]) {
    const { violations, tasks, counts } = await run(seed, 5000)
    expect({ seed, violations, tasks }).toEqual({ seed, violations: [], tasks: 5000 })
    expect(counts.finished).toBeGreaterThan(3500)
    for (const kind of Object.keys(counts)) seen.add(kind)
  }
  const kinds = ["lost requests", "lost replies", "lost feedback", "forgotten orders", "crashes", "freezes"]
  const others = [
    "commits that seemed to fail",
    "cancelled",
    "redirects",
    "RetryTask",
    "ForceCancelTask",
    "booked by hand",
  ]
  expect([...kinds, ...others].filter((kind) => !seen.has(kind))).toEqual([])
})

test("a seed replays its run exactly", async () => {
  const first = await run(7, 500)
  expect(await run(7, 500)).toEqual(first)
  expect((await run(8, 500)).digest).not.toBe(first.digest)
})

test.concurrent.each(Object.entries(faults))("the checker notices when %s", async (name, { caught }) => {
  const env = { ...process.env, SIMULATION_FAULT: name }
  const { exitCode, stderr } = await Bun.$`${process.execPath} --preload ./faults.ts main.ts --tasks 3000`
    .cwd(import.meta.dir)
    .env(env)
    .nothrow()
    .quiet()
  expect(stderr.toString()).toMatch(caught)
  expect(exitCode).toBe(1)
})
