import { expect, test } from "bun:test"
import { executing, failed, rejected, retryWith } from "../story.fixture.ts"
import { orderNameOf } from "../task.ts"

const attested = { orderIsDead: true }
const dead = { state: "FAILED" }
const state = ({ task }) => [task.status, orderNameOf(task)]

test("a task that is not out goes again under the same name", () => {
  const story = rejected().retry()
  expect([...state(story), story.attention]).toEqual(["READY", "7", undefined])
  expect(story.ignores(() => story.retry())).toBe(true)
})

test("an order that lives is followed, whatever the operator attests", () => {
  const story = failed().retry(attested)
  expect(story.next("system")).toEqual(["ask", 0])
  expect(state(story.answer("ask", { state: "EXECUTING" }))).toEqual(["EXECUTING", "7"])
  expect(state(story.feedback("FAILED").answer("ask", dead))).toEqual(["FAILED", "7"])
})

test.each(["FAILED", "UNKNOWN_ORDER"])("an order that is %s is replaced only on the operator's word", (answer) => {
  const story = failed().retry().answer("ask", { state: answer })
  expect(state(story)).toEqual(["FAILED", "7"])
  story.retry({ ...attested, startPointCode: "AISLE" }).answer("ask", { state: answer })
  expect([...state(story), story.task.spec.startPointCode, story.task.out]).toEqual(["READY", "7-2", "AISLE", false])
})

test("an answer from before the operator's word does not count", () => {
  const story = failed().call("ask")
  const { attempt } = story.task.system
  expect(state(story.retry(attested).do("Asked", { attempt, ...dead }))).toEqual(["FAILED", "7"])
})

test("the operator's word lapses if the system does not answer", () => {
  expect(state(failed().retry(attested).fail("ask").answer("ask", dead))).toEqual(["FAILED", "7"])
})

test("a load that was picked needs a new start point", () => {
  const story = executing().feedback("FAILED", { picked: true })
  expect(story.attempt("Retry", retryWith(attested)).field).toBe("start_point_code")
  const learntLate = failed()
    .retry(attested)
    .answer("ask", { ...dead, picked: true })
  expect(state(learntLate)).toEqual(["FAILED", "7"])
})

test("where the system cannot be asked, the operator's word is needed and is enough", () => {
  const story = failed({ system: { canAsk: false } })
  expect(story.attempt("Retry", retryWith()).reason).toBe("ATTESTATION_NEEDED")
  expect(state(story.retry(attested))).toEqual(["READY", "7-2"])
})

test("a repeated call that names its order cannot give up the next one", () => {
  const call = { ...attested, orderName: "7" }
  const story = failed().retry(call).answer("ask", dead).call("dispatch").feedback("FAILED")
  expect(story.ignores(() => story.retry(call))).toBe(true)
})

test("a new order leaves the old one's troubles with the owner behind", () => {
  const story = executing({ system: { canAsk: false } }).action("PICKED")
  for (let tries = 0; tries < 5; tries++) story.fail("picked")
  story.feedback("FAILED").retry({ ...attested, startPointCode: "AISLE" })
  expect(story.task).toMatchObject({ status: "READY", picked: false, attention: null })
})
