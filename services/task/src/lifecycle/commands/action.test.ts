import { expect, test } from "bun:test"
import { delivered, executing, minute, second } from "../story.fixture.ts"

const allow = { answer: { decision: "ALLOW" } }
const wait = { answer: { decision: "WAIT" } }
const redirectTo = (pointCode) => ({ answer: { decision: "REDIRECT", pointCode } })
const entering = (options = {}) => executing(options).action("APPLY_ENTER")
const mustBeReleased = { system: { needsRelease: true } }

test("a pick is retried until the owner has it, once, and before the outcome", () => {
  const story = executing().action("PICKED").fail("picked", "unsent")
  expect(story.next("owner")).toEqual(["picked", second])
  story.feedback("FINISHED").answer("picked", allow).action("PICKED")
  expect(story.next("owner")).toEqual(["callback", 0])
})

test("a handler that rejects the pick does not hold up the outcome", () => {
  const story = executing().action("PICKED").feedback("FINISHED").fail("picked", "refused")
  expect(story.next("owner")).toEqual(["callback", 0])
})

test("a request that names no point is about the point where the vehicle must be", () => {
  expect(entering().task.gate.pointCode).toBe("A1")
  expect(executing().action("APPLY_LEAVE").task.gate.pointCode).toBe("IN")
  expect(executing().action("PICKED").action("APPLY_LEAVE").task.gate.pointCode).toBe("A1")
})

test("no answer means wait, and the owner is asked again when the vehicle asks again", () => {
  const story = entering().fail("gate")
  expect([story.task.gate.answer.decision, story.next("owner")]).toEqual(["WAIT", undefined])
  expect(story.action("APPLY_ENTER").next("owner")).toEqual(["gate", 0])
  story.answer("gate", allow)
  expect(story.ignores(() => story.action("APPLY_ENTER"))).toBe(true)
})

test("for a vehicle that does not ask again, the owner is asked until it may go, and it is released once", () => {
  const story = entering(mustBeReleased).answer("gate", wait)
  expect(story.next("owner")).toEqual(["gate", second])
  expect(story.answer("gate", allow).next("system")).toEqual(["release", 0])
  expect(story.fail("release", "unsent").answer("release").next("system")[0]).toBe("ask")
})

test("an owner's redirect changes the destination, unless that point is full or the vehicle is leaving", () => {
  expect(entering().answer("gate", redirectTo("B1")).task.spec.endPointCode).toBe("B1")
  const leaving = executing().action("APPLY_LEAVE")
  for (const story of [entering().answer("gate", redirectTo("FULL")), leaving.answer("gate", redirectTo("B1"))]) {
    expect(story.task).toMatchObject({ spec: { endPointCode: "A1" }, gate: wait })
  }
})

test("an operator's answer stands against the owner's late one", () => {
  const story = entering().call("gate")
  const { attempt } = story.task.owner
  story.do("AnswerAction", allow).do("Relayed", { attempt, ...redirectTo("B1") })
  expect(story.task).toMatchObject({ spec: { endPointCode: "A1" }, gate: allow })
  expect(story.ignores(() => story.do("AnswerAction", allow))).toBe(true)
})

test("a waiting vehicle needs attention after a time, or at once if the owner has no address", () => {
  const story = entering().answer("gate", wait)
  expect(story.attention).toBeUndefined()
  expect(story.wait(5 * minute).call("ask").attention).toBe("ACTION_UNANSWERED")
  expect(entering({ owner: { canRelay: false } }).attention).toBe("ACTION_UNANSWERED")
})

test("a vehicle that has delivered may leave", () => {
  expect(delivered().action("APPLY_LEAVE").task.gate).toMatchObject(allow)
  expect(executing(mustBeReleased).action("APPLY_LEAVE").feedback("FINISHED").next("system")).toEqual(["release", 0])
})

test("a release is not repeated for ever once the order has ended and the system refuses it", () => {
  const story = delivered(mustBeReleased).action("APPLY_LEAVE").confirm()
  expect(story.fail("release", "unknown").next("system")[0]).toBe("release")
  expect(story.fail("release", "refused").next("system")).toBeUndefined()
})
