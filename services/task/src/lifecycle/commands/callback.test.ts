import { expect, test } from "bun:test"
import { byHand, delivered, minute, second } from "../story.fixture.ts"

const failure = { eventId: "7:FINISH", message: "no such stock" }
const stoppedAfterTry = () => delivered().fail("callback").do("StopCallback")

test("a failing callback is retried without end, and needs attention after five tries", () => {
  const story = delivered()
  for (let tries = 0; tries < 4; tries++) story.fail("callback", "refused")
  expect(story.attention).toBeUndefined()
  expect(story.fail("callback").attention).toBe("CALLBACK_FAILING")
  for (let tries = 0; tries < 2000; tries++) story.fail("callback")
  expect(story.next("owner")).toEqual(["callback", 30 * second])
  expect(story.count("CALLBACK_FAILED")).toBe(12)
  expect(story.do("RetryCallback").next("owner")).toEqual(["callback", 0])
  expect(story.confirm().task).toMatchObject({ status: "FINISHED", attention: null, holdsCarrier: false, wakeAt: 0 })
})

test("a stored message confirms nothing, and is published again at intervals that double from a minute", () => {
  const story = delivered()
  const delays = [1, 2, 3].map(() => story.answer("callback").next("owner")[1])
  expect(delays).toEqual([minute, 2 * minute, 4 * minute])
})

test("a consumer's failure puts the next copy off, since the broker redelivers", () => {
  const story = delivered()
    .answer("callback")
    .wait(50 * second)
  expect(story.do("ReportCallbackFailure", failure).next("owner")).toEqual(["callback", minute])
  expect(story.task).toMatchObject({ callbackFailures: 1, lastError: "no such stock" })
})

test("booking by hand has to wait out the deliveries in flight, and is audited", () => {
  const story = stoppedAfterTry()
  expect([story.next("owner"), story.waits]).toEqual([undefined, ["OPERATOR"]])
  expect(story.attempt("Confirm", byHand("7:FINISH")).reason).toBe("ILLEGAL_TRANSITION")
  expect(story.attempt("RetryCallback").reason).toBe("ILLEGAL_TRANSITION")
  expect(story.wait(6 * second).attempt("Confirm", byHand("7:CANCEL")).reason).toBe("WRONG_EVENT")
  story.do("Confirm", byHand("7:FINISH"))
  expect(story.events.at(-1)).toMatchObject({ type: "BOOKED_BY_HAND", status: "FINISHED", actor: "operator" })
  expect(story.ignores(() => story.do("StopCallback").do("Confirm", byHand("7:FINISH")))).toBe(true)
})

test("an owner that confirms during the wait wins, and the operator is told", () => {
  const story = stoppedAfterTry()
    .confirm()
    .wait(6 * second)
  expect(story.attention).toBeUndefined()
  expect(story.attempt("Confirm", byHand("7:FINISH")).reason).toBe("TOO_LATE")
})

test("an owner that books beside the operator raises attention, once", () => {
  expect(
    stoppedAfterTry()
      .wait(6 * second)
      .confirm().attention,
  ).toBe("CONTRADICTION")
  const story = stoppedAfterTry()
    .wait(6 * second)
    .do("Confirm", byHand("7:FINISH"))
  story.do("Unreadable", { message: "not JSON", raw: "{" })
  expect(story.confirm().attention).toBe("CONTRADICTION")
  expect(story.ignores(() => story.confirm())).toBe(true)
})

test("a stop can be taken back", () => {
  const story = stoppedAfterTry().wait(minute).do("ResumeCallback")
  expect(story.next("owner")).toEqual(["callback", 0])
  expect(story.attempt("Confirm", byHand("7:FINISH")).reason).toBe("ILLEGAL_TRANSITION")
})

test("a stop waits out a handler that may run for longer than its call", () => {
  const story = delivered({ timing: { handlerLimitMs: 35_000 } })
    .fail("callback")
    .do("StopCallback")
  expect(story.wait(34_999).attempt("Confirm", byHand("7:FINISH")).reason).toBe("ILLEGAL_TRANSITION")
  expect(story.wait(1).do("Confirm", byHand("7:FINISH")).status).toBe("FINISHED")
})
