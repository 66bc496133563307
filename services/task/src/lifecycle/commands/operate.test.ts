import { expect, test } from "bun:test"
import { cancelling, delivered, executing, failed, issued, issuing, minute, ready } from "../story.fixture.ts"

test("a restored task counts as out, is asked about and is not sent by itself", () => {
  const story = ready().do("Admit", { blockedBy: [] }).do("Restore")
  expect(story.task).toMatchObject({ out: true, attention: { reason: "RESTORED" } })
  expect(story.answer("ask", { state: "UNKNOWN_ORDER" }).next("system")[0]).toBe("ask")
  expect(story.answer("ask", { state: "FINISHED" }).status).toBe("FINISHED_CALLBACK_PENDING")
})

test("a restore keeps holds, predecessors and cancel requests", () => {
  const story = ready({ held: true, spec: { predecessorId: 6 } }).do("Restore")
  story.retry({ orderIsDead: true }).answer("ask", { state: "UNKNOWN_ORDER" })
  expect([story.status, story.waits]).toEqual(["CREATED", ["HOLD", "PREDECESSOR"]])
  expect(cancelling().do("Restore").next("system")).toEqual(["cancel", 0])
})

test("a restore drops the call that was in flight", () => {
  const story = issuing()
  const { attempt } = story.task.system
  expect(story.do("Restore").do("Dispatched", { attempt, outcome: "busy" }).task.out).toBe(true)
})

test("acknowledged attention stays away until something else is wrong", () => {
  const story = issued()
    .wait(10 * minute)
    .answer("ask", { state: "ACCEPTED" })
    .do("Acknowledge")
  expect(story.answer("ask", { state: "ACCEPTED" }).attention).toBeUndefined()
  expect(story.ignores(() => story.do("Acknowledge"))).toBe(true)
  expect(story.feedback("FAILED").attention).toBe("ORDER_FAILED")
})

test("a trouble that ends and comes back needs attention again", () => {
  expect(failed().do("Acknowledge").feedback("EXECUTING").feedback("FAILED").attention).toBe("ORDER_FAILED")
})

test("a contradiction outlasts the task, until it is acknowledged", () => {
  const story = delivered().feedback("CANCELLED").confirm()
  expect(story.attention).toBe("CONTRADICTION")
  expect(story.do("Acknowledge").attention).toBeUndefined()
})

test("a repeated acknowledgement does not clear what the first one brought to light", () => {
  const story = executing().feedback("CANCELLED", { picked: true }).feedback("FINISHED")
  expect(story.do("Acknowledge", { seen: "CONTRADICTION" }).attention).toBe("LOAD_LOST")
  expect(story.ignores(() => story.do("Acknowledge", { seen: "CONTRADICTION" }))).toBe(true)
})
