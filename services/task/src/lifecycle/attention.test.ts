import { expect, test } from "bun:test"
import * as stories from "./story.fixture.ts"

const { cancelling, delivered, executing, issued, minute, ready, start, stopped } = stories
const quiet = { system: { canAsk: false } }
const published = (story) => {
  for (let copies = 0; copies < 3; copies++) story.answer("callback")
  return story
}

test.each([
  ["CREATED", 24 * 60, () => ready({ held: true })],
  ["READY", 30, () => ready()],
  ["ISSUED", 10, () => issued(quiet)],
  ["EXECUTING", 30, () => executing(quiet)],
  ["CANCEL_PENDING_EXTERNAL", 2, () => cancelling(quiet).answer("cancel", { outcome: "accepted" })],
  ["FINISHED_CALLBACK_PENDING", 5, () => published(delivered())],
  ["CANCEL_CALLBACK_PENDING", 5, () => published(stopped())],
])("%s is overdue after %d minutes, by its own timer", (status, minutes, begin) => {
  const story = begin()
  story.wait(start + minutes * minute - 1 - story.now)
  expect([story.status, story.attention]).toEqual([status, undefined])
  expect(story.wait(1).attention).toBe("OVERDUE")
})

test("a task is not overdue while it waits for its time", () => {
  const days = 24 * 60 * minute
  expect(ready({ spec: { notBefore: start + 3 * days } }).wait(2 * days).attention).toBeUndefined()
})

test("a system that keeps failing needs attention until a call succeeds", () => {
  const story = ready()
  for (let tries = 0; tries < 4; tries++) story.fail("dispatch", "unsent")
  expect(story.attention).toBeUndefined()
  expect(story.fail("dispatch", "unsent").attention).toBe("SYSTEM_FAILING")
  expect(story.answer("dispatch", { outcome: "accepted" }).task).toMatchObject({ attention: null, lastError: "" })
})
