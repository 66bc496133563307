import { expect, test } from "bun:test"
import { Clock, Effect } from "effect"
import { Story } from "../lifecycle/story.fixture.ts"
import { Lane } from "./lanes.ts"
import { makeRunner } from "./runner.ts"

/** Makes three dispatches of one commit, of which the second is never answered. */
const dispatchThree = async (leaseUntil) => {
  const { task, facts } = new Story()
  const tasks = [1, 2, 3].map((id) => ({
    ...task,
    spec: { ...task.spec, id },
    system: { ...task.system, calling: "dispatch", attempt: 1, leaseUntil },
  }))
  const lane = new Lane("system", "ACS", { timeoutMs: 20, slots: 3 }, facts.rules.timing)
  lane.inFlight = tasks.length
  const [sent, results] = [[], []]
  const dispatch = ({ callId }) => {
    sent.push(callId)
    return callId === "2" ? Effect.never : Effect.succeed({ outcome: "accepted" })
  }
  const run = makeRunner({
    drivers: new Map([["ACS", { dispatch }]]),
    lookups: { withPayloads: Effect.succeed },
    clock: Effect.runSync(Clock.Clock),
    record: ({ spec }, result) => results.push(`${spec.id} ${result.outcome ?? result.failure.kind}`),
  })
  await Effect.runPromise(run({ lane, tasks }))
  return { sent, results, inFlight: lane.inFlight }
}

test("a call that hangs is given up, and holds back no result of the others", async () => {
  expect(await dispatchThree(Infinity)).toEqual({
    sent: ["1", "2", "3"],
    results: ["1 accepted", "3 accepted", "2 unknown"],
    inFlight: 0,
  })
})

test("no call is made once its lease has run out", async () => {
  expect(await dispatchThree(1)).toEqual({ sent: [], results: ["1 unsent", "2 unsent", "3 unsent"], inFlight: 0 })
})
