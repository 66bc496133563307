import { expect, test } from "bun:test"
import { claimsOf } from "../claims.ts"
import { executing, issuing, minute, ready } from "../story.fixture.ts"

const accepted = { outcome: "accepted" }
const unknown = { state: "UNKNOWN_ORDER" }
const forced = (options = {}) => executing(options).force("CANCEL").confirm()

test("a force is audited and marked, calls the owner back and withdraws the order", () => {
  const story = executing().force("FINISH", "B2")
  expect(story.task).toMatchObject({ forced: true, actualPointCode: "B2", reason: "checked on the floor" })
  expect(story.events.at(-1)).toMatchObject({ type: "FORCED_FINISH", actor: "operator" })
  expect([story.next("owner")[0], story.next("system")[0]]).toEqual(["callback", "cancel"])
  expect(ready().force("FINISH").next("system")).toBeUndefined()
})

test("the carrier and the claims are held until the order has ended", () => {
  const story = forced().answer("cancel", { outcome: "refused" }).answer("ask", { state: "EXECUTING" })
  expect([story.task.holdsCarrier, claimsOf(story.task).length]).toEqual([true, 3])
  expect(story.wait(2 * minute).call("ask").attention).toBe("OVERDUE")
  story.answer("ask", { state: "CANCELLED" })
  expect(story.task).toMatchObject({ holdsCarrier: false, attention: null })
  expect([claimsOf(story.task), story.next("system")]).toEqual([[], undefined])
})

test("a failed order has ended only if it was forced as failed, was withdrawn, and the system says so when asked", () => {
  const failed = { state: "FAILED" }
  const forcedAsFailed = () => executing().feedback("FAILED").force("CANCEL").confirm()
  expect(forcedAsFailed().answer("cancel", { outcome: "refused" }).answer("ask", failed).task.holdsCarrier).toBe(true)
  expect(forced().answer("cancel", accepted).answer("ask", failed).task.holdsCarrier).toBe(true)
  const story = forcedAsFailed().answer("cancel", accepted).feedback("FAILED")
  expect(story.task.holdsCarrier).toBe(true)
  expect(story.answer("ask", failed).task.holdsCarrier).toBe(false)
})

test("an order that the system has forgotten has ended", () => {
  expect(forced().answer("cancel", { outcome: "unknown-order" }).task.holdsCarrier).toBe(false)
})

test("an unanswered dispatch is given time to land before the carrier is freed", () => {
  const story = issuing().force("CANCEL").confirm().fail("dispatch").answer("ask", unknown)
  expect(story.answer("cancel", { outcome: "unknown-order" }).task.holdsCarrier).toBe(true)
  expect(story.wait(minute).answer("ask", unknown).task.holdsCarrier).toBe(false)
})

test("an order that ends otherwise than the operator said raises attention", () => {
  expect(forced().feedback("FINISHED").attention).toBe("CONTRADICTION")
  expect(executing().force("FINISH", "B2").feedback("FINISHED").attention).toBe("CONTRADICTION")
  expect(executing().force("FINISH").feedback("FINISHED").attention).toBeUndefined()
})

test("a final reply to the withdrawal does not contradict the finish that overtook it", () => {
  const story = executing({ system: { cancelIsFinal: true } })
    .force("FINISH")
    .call("cancel")
    .feedback("FINISHED")
  expect(story.answer("cancel", accepted).attention).toBeUndefined()
})

test("a load that turns out to have been picked keeps its carrier held", () => {
  const story = forced().feedback("CANCELLED", { picked: true })
  expect(story.task).toMatchObject({ holdsCarrier: true, actualPointCode: "", attention: { reason: "CONTRADICTION" } })
})

test("an operator can release the carrier, before or after the confirmation, and repeat the call", () => {
  const pending = executing().action("PICKED").force("CANCEL")
  for (const story of [forced(), pending]) {
    expect(story.do("ReleaseCarrier").next("system")).toBeUndefined()
    expect(story.ignores(() => story.do("ReleaseCarrier"))).toBe(true)
    expect(story.confirm().task).toMatchObject({ holdsCarrier: false, attention: null })
  }
})
