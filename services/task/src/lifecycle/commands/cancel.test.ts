import { expect, test } from "bun:test"
import { cancelling, executing, failed, issued, issuing, ready } from "../story.fixture.ts"

const accepted = { outcome: "accepted" }

test("a cancel before dispatch leaves the load at the start, and passes its reason on", () => {
  const { task } = ready().do("Cancel", { reason: "wrong pallet" })
  expect(task).toMatchObject({ actualPointCode: "IN", picked: false, reason: "wrong pallet" })
})

test("a cancel waits for the dispatch in flight", () => {
  const story = issuing().do("Cancel")
  expect(story.ignores(() => story.do("Lease", { side: "system" }))).toBe(true)
  expect(story.answer("dispatch", accepted).next("system")).toEqual(["cancel", 0])
  expect(story.status).toBe("CANCEL_PENDING_EXTERNAL")
})

test.each(["busy", "rejected"])("a dispatch that comes back %s ends the cancel without a call", (outcome) => {
  const story = issuing().do("Cancel").answer("dispatch", { outcome })
  expect([story.status, story.next("system")]).toEqual(["CANCEL_CALLBACK_PENDING", undefined])
})

test("an unanswered dispatch is neither rolled back nor sent again, and is cancelled once it lands", () => {
  const story = issuing({ system: { remembersOrders: true } })
    .do("Cancel")
    .fail("dispatch")
  for (let rounds = 0; rounds < 50; rounds++) {
    story.answer("ask", { state: "UNKNOWN_ORDER" }).answer("cancel", { outcome: "unknown-order" })
  }
  expect([story.status, story.attention]).toEqual(["CANCEL_PENDING_EXTERNAL", "CANCEL_UNCONFIRMED"])
  expect(story.events.length).toBeLessThan(20)
  story.answer("ask", { state: "ACCEPTED" }).answer("cancel", accepted).answer("ask", { state: "CANCELLED" })
  expect(story.task).toMatchObject({ status: "CANCEL_CALLBACK_PENDING", attention: null })
})

test("after an accepted cancel the order is asked about at once, and may have delivered all the same", () => {
  const story = cancelling().answer("cancel", accepted)
  expect(story.next("system")).toEqual(["ask", 0])
  story.answer("ask", { state: "EXECUTING" }).answer("ask", { state: "FINISHED" })
  expect(story.task).toMatchObject({ status: "FINISHED_CALLBACK_PENDING", reason: "" })
})

test("an accepted cancel is in the history even if it had to wait for a question", () => {
  const story = executing().call("ask").do("Cancel").answer("ask", { state: "EXECUTING" })
  expect(story.answer("cancel", accepted).count("CANCEL_ACCEPTED")).toBe(1)
})

test("where the reply is final, an accepted cancel is the outcome", () => {
  const story = cancelling({ system: { cancelIsFinal: true, canAsk: false } }).answer("cancel", accepted)
  expect(story.status).toBe("CANCEL_CALLBACK_PENDING")
})

test.each([
  ["ISSUED", () => issued().do("Cancel")],
  ["EXECUTING", () => issued().do("Cancel").feedback("EXECUTING")],
  ["FAILED", () => failed().do("Cancel")],
])("a refused cancel goes back to the latest progress: %s", (status, begin) => {
  const story = begin().answer("cancel", { outcome: "refused", message: "load on board" })
  expect(story.task).toMatchObject({ status, reason: "", cancel: { phase: "refused", trouble: "load on board" } })
  expect(story.do("Cancel").next("system")).toEqual(["cancel", 0])
})

test.each([
  ["gets no answer", (story) => story.fail("cancel", "unsent")],
  ["is asked about and has failed", (story) => story.answer("cancel", accepted).answer("ask", { state: "FAILED" })],
  ["is reported to have failed", (story) => story.answer("cancel", accepted).feedback("FAILED")],
])("a cancel that %s is repeated, with attention", (_, act) => {
  const story = act(cancelling())
  expect([story.status, story.attention]).toEqual(["CANCEL_PENDING_EXTERNAL", "CANCEL_UNCONFIRMED"])
  if (story.next("system")[0] === "ask") story.answer("ask", { state: "FAILED" })
  expect(story.next("system")[0]).toBe("cancel")
})

test("a picked load with no resting point is lost, and holds its carrier until it is placed", () => {
  const story = cancelling().feedback("CANCELLED", { picked: true }).confirm()
  expect(story.task).toMatchObject({ actualPointCode: "", holdsCarrier: true, attention: { reason: "LOAD_LOST" } })
  story.feedback("CANCELLED", { actualPointCode: "AISLE" })
  expect(story.task).toMatchObject({ actualPointCode: "AISLE", holdsCarrier: false, attention: null })
})

test("a lost load still needs attention after a contradiction was acknowledged", () => {
  const story = cancelling().feedback("CANCELLED", { picked: true }).confirm().feedback("FINISHED")
  expect(story.do("Acknowledge").attention).toBe("LOAD_LOST")
})
