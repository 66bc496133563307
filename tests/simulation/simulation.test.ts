import { expect, test } from "bun:test"
import { Effect } from "effect"
import { faults } from "./faults.ts"
import { simulate } from "./simulate.ts"

const run = (seed: number, tasks: number) => Effect.runPromise(simulate(seed, tasks))

test.each([1, 2])("the promises hold with seed %d, through every kind of fault", async (seed) => {
  const { violations, tasks, counts } = await run(seed, 5000)
  expect(violations).toEqual([])
  expect(tasks).toBe(5000)
  expect(counts.finished).toBeGreaterThan(3500)
  const kinds = [
    "cancelled",
    "redirects",
    "lost requests",
    "lost replies",
    "lost feedback",
    "forgotten orders",
    "failed handlers",
  ]
  const missing = [...kinds, "commits that seemed to fail", "RetryTask", "ForceCancelTask", "booked by hand"].filter(
    (kind) => !counts[kind],
  )
  expect(missing).toEqual([])
  expect((counts.crashes ?? 0) + (counts.freezes ?? 0)).toBeGreaterThan(0)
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
