import { expect, test } from "bun:test"
import { describeWith } from "../support/index.ts"
import { faultKinds } from "./faults.ts"
import { runChaos } from "./run.ts"

/** Short faults and back-offs, so that the run is over in about a minute. */
const pace = {
  timing: { "back-off": "200ms", "max-back-off": "1s", republish: "5s", sweep: "200ms" },
  peer: { timeout: "2s" },
  ownerFlags: ["--back-off-ms=200", "--max-back-off-ms=1000"],
  clientTimeoutMs: 2000,
  gapMs: 600,
  holdMs: 2500,
}

describeWith(["own-postgres", "own-redis", "own-pulsar"], "a site under load", () => {
  test("keeps its promises through a fault of each kind", async () => {
    const seed = Number(process.env.NL_TEST_SEED ?? 1)
    const report = await runChaos({ tasks: 1500, faults: faultKinds.length, seed, pace, timed: [] })
    expect(report.breaches).toEqual([])
    expect(Object.keys(report.faults).toSorted()).toEqual(faultKinds.toSorted())
  }, 600_000)
})
