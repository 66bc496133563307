import { expect, test } from "bun:test"
import { delivered, issued, issuing, ready, second } from "../story.fixture.ts"

const lease = (story) => story.do("Lease", { side: "system" })

test("nothing is leased before it is admitted or due, or while another call is in flight", () => {
  for (const story of [ready(), issued().wait(29 * second), issuing().wait(5 * second)]) {
    expect(story.ignores(lease)).toBe(true)
  }
})

test("an expired dispatch is asked about, and its late result is dropped", () => {
  const story = issuing()
  const { attempt } = story.task.system
  expect(lease(story.wait(6 * second)).task).toMatchObject({ status: "ISSUING", system: { calling: "ask" } })
  expect(story.ignores(() => story.do("Dispatched", { attempt, outcome: "busy" }))).toBe(true)
})

test("an expired callback is made again at once, and a late confirmation still counts", () => {
  const story = delivered()
    .call("callback")
    .wait(6 * second)
  expect(story.do("Lease", { side: "owner" }).task.owner).toMatchObject({ calling: "callback", attempt: 2 })
  expect(story.confirm().status).toBe("FINISHED")
})

test("a call that hangs on one side does not hold up the other", () => {
  expect(issuing().force("CANCEL").next("owner")).toEqual(["callback", 0])
})
