import { expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { executing } from "./story.fixture.ts"

test("past its limit a history keeps only the outcome, the confirmation and what people did", () => {
  const story = executing()
  for (let reports = 0; reports < limits.eventsPerTask + 50; reports++) story.feedback("EXECUTING")
  story.do("Cancel").fail("cancel", "unsent").feedback("FINISHED").fail("callback").confirm()
  const beyond = story.events.slice(limits.eventsPerTask)
  expect(beyond.map(({ type }) => type)).toEqual(["CANCEL_REQUESTED", "FEEDBACK", "CONFIRMED"])
  expect(story.task.eventCount).toBe(story.events.length)
})
