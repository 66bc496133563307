import { expect, test } from "bun:test"
import { executing, failed } from "../story.fixture.ts"

const replaced = () => failed().retry({ orderIsDead: true }).answer("ask", { state: "FAILED" })
const sentAgain = () => replaced().answer("dispatch", { outcome: "accepted" })

test("feedback on an order that was given up only raises attention", () => {
  const story = sentAgain().feedback("FINISHED", { orderName: "7" })
  expect([story.status, story.attention]).toEqual(["ISSUED", "CONTRADICTION"])
  expect(story.feedback("FINISHED", { orderName: "7-2" }).status).toBe("FINISHED_CALLBACK_PENDING")
})

test("feedback that names no order is about the old one until the new one is sent", () => {
  expect(replaced().feedback("FINISHED").task).toMatchObject({
    status: "READY",
    attention: { reason: "CONTRADICTION" },
  })
  expect(sentAgain().feedback("FINISHED").status).toBe("FINISHED_CALLBACK_PENDING")
})

test("a new order may use the old one's event ids", () => {
  expect(sentAgain().feedback("EXECUTING", { orderName: "7-2", externalEventId: "e1" }).status).toBe("EXECUTING")
})

test.each(["8", "77-1", "7-0", "7-1", "7-3", "7-x"])("%s is no order of task 7", (orderName) => {
  const story = sentAgain()
  expect(story.attempt("Feedback", story.report("FINISHED", { orderName }))).toMatchObject({ field: "order_name" })
})

test("a task remembers a bounded number of reports", () => {
  const story = executing()
  for (let reports = 0; reports < 300; reports++) story.feedback("EXECUTING")
  expect(story.task.seen).toHaveLength(100)
})
