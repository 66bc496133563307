import { expect, test } from "bun:test"
import { delivered, executing, failed, issued, minute, rejected, second, stopped } from "../story.fixture.ts"

test("feedback is applied once for each event id and type", () => {
  const same = { externalEventId: "same" }
  const story = issued().feedback("FAILED", same).feedback("EXECUTING", same)
  expect(story.status).toBe("EXECUTING")
  expect(story.ignores(() => story.feedback("FAILED", same))).toBe(true)
})

test("late feedback is kept with its raw text, and neither moves the task back nor raises attention", () => {
  for (const story of [executing(), delivered(), stopped(), delivered().confirm()]) {
    const { status } = story
    story.feedback("ACCEPTED").feedback("EXECUTING", { raw: "<late/>" })
    expect(story.task).toMatchObject({ status, attention: null })
    expect(story.events.at(-1)).toMatchObject({ type: "FEEDBACK", raw: "<late/>" })
  }
  expect(failed().feedback("ACCEPTED").status).toBe("FAILED")
})

test("the finish keeps its payload, and is at the end point unless it names another", () => {
  expect(delivered().task).toMatchObject({ actualPointCode: "A1", picked: true, out: false })
  const story = executing().feedback("FINISHED", { payload: '{"kg":9}', actualPointCode: "A2" })
  expect(story.feedback("FINISHED", { payload: "{}" }).task).toMatchObject({
    resultPayload: '{"kg":9}',
    actualPointCode: "A2",
    attention: null,
  })
})

test.each([
  ["a cancel after the finish", () => delivered(), "CANCELLED", {}],
  ["a finish after the cancel", () => stopped().confirm(), "FINISHED", {}],
  ["another point", () => delivered(), "FINISHED", { actualPointCode: "B9" }],
  ["a pick after a cancel at the start", () => stopped(), "EXECUTING", { picked: true }],
  ["a vehicle on a move that was never taken", () => rejected().do("Cancel"), "EXECUTING", {}],
])("%s raises attention, and the outcome stands", (_, begin, type, details) => {
  const story = begin()
  const { status, actualPointCode } = story.task
  expect(story.feedback(type, details).task).toMatchObject({ status, actualPointCode })
  expect(story.attention).toBe("CONTRADICTION")
})

test.each(["ACCEPTED", "EXECUTING"])("%s for a rejected order makes it out, so a cancel must ask", (type) => {
  expect(rejected().feedback(type).do("Cancel").status).toBe("CANCEL_PENDING_EXTERNAL")
})

test("a silent system is asked, and news starts the silence anew", () => {
  const story = issued().wait(20 * second)
  expect(story.next("system")).toEqual(["ask", 10 * second])
  expect(story.feedback("EXECUTING").next("system")).toEqual(["ask", 30 * second])
  expect(failed().next("system")).toEqual(["ask", 30 * second])
})

test("an answer that feedback has overtaken is dropped", () => {
  const story = failed().call("ask")
  const { attempt } = story.task.system
  expect(story.feedback("EXECUTING").do("Asked", { attempt, state: "FAILED" }).status).toBe("EXECUTING")
})

test("with a system that cannot be asked, silence raises attention and nothing else", () => {
  const story = issued({ system: { canAsk: false } }).wait(10 * minute)
  expect([story.status, story.attention, story.next("system")]).toEqual(["ISSUED", "OVERDUE", undefined])
})

test("an unreadable webhook raises attention and has the system asked, but hides no contradiction", () => {
  const unreadable = { message: "not JSON", raw: "{" }
  const story = executing().do("Unreadable", unreadable)
  expect([story.attention, story.next("system")]).toEqual(["UNREADABLE_FEEDBACK", ["ask", 0]])
  expect(delivered().feedback("CANCELLED").do("Unreadable", unreadable).attention).toBe("CONTRADICTION")
})
