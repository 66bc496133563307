import { expect, test } from "bun:test"
import { delivered, executing, ready, stopped } from "../story.fixture.ts"

const first = { spec: { id: 6 } }
const successor = (startAfter) => ready({ spec: { predecessorId: 6, startAfter }, ahead: 6 })
const hears = (story, other) => story.do("Neighbour", { other: other.task })

test("a successor starts when its predecessor is booked", () => {
  const story = hears(successor("FINISHED"), delivered(first))
  expect([story.status, story.waits]).toEqual(["CREATED", ["PREDECESSOR"]])
  expect([hears(story, delivered(first).confirm()).status, story.waits]).toEqual(["READY", ["SYSTEM"]])
})

test("or by choice at its delivery: it inherits the carrier, and its callback waits its turn", () => {
  const story = hears(successor("PHYSICAL_FINISH"), delivered(first))
  expect([story.status, story.waits]).toEqual(["READY", ["SYSTEM"]])
  story.call("dispatch").feedback("FINISHED")
  expect([story.next("owner"), story.waits]).toEqual([undefined, ["PREDECESSOR"]])
  expect(hears(story, delivered(first).confirm()).next("owner")).toEqual(["callback", 0])
})

test("a forced finish is no delivery, and keeps the carrier while its order lives", () => {
  const other = executing(first).force("FINISH")
  const story = hears(successor("PHYSICAL_FINISH"), other)
  expect(story.status).toBe("CREATED")
  expect(hears(story, other.confirm()).waits).toEqual(["CARRIER"])
})

test("a successor is cancelled with its predecessor, and does not claim that the load is at its start", () => {
  const { task } = hears(successor("FINISHED"), stopped(first))
  expect(task).toMatchObject({ status: "CANCEL_CALLBACK_PENDING", actualPointCode: "", attention: null })
})

test("when a task leaves the middle of a carrier's queue, the next one waits for the one before", () => {
  const middle = ready({ ...first, ahead: 5 }).do("Cancel")
  const story = hears(ready({ ahead: 6 }), middle)
  expect(story.task.ahead).toBe(6)
  expect(hears(story, middle.confirm()).task.ahead).toBe(5)
})
