import { expect, test } from "bun:test"
import { delivered, minute, ready, start } from "../story.fixture.ts"

test("a task starts only when it is released, its time has come and its predecessor is done", () => {
  const story = ready({ held: true, spec: { notBefore: start + minute, predecessorId: 6 } })
  expect(story.waits).toEqual(["HOLD", "TIME", "PREDECESSOR"])
  expect(story.do("Issue").wait(minute - 1).waits).toEqual(["TIME", "PREDECESSOR"])
  expect(story.wait(1).waits).toEqual(["PREDECESSOR"])
  expect(story.do("Neighbour", { other: delivered({ spec: { id: 6 } }).confirm().task }).status).toBe("READY")
})
