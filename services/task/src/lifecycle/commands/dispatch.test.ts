import { expect, test } from "bun:test"
import { claimsOf } from "../claims.ts"
import { issued, issuing, ready, rejected, second } from "../story.fixture.ts"

const remembering = { system: { remembersOrders: true } }
const resent = () => issuing(remembering).fail("dispatch").answer("ask", { state: "UNKNOWN_ORDER" }).call("dispatch")

test("a task is out from the commit before its dispatch", () => {
  expect(ready().do("Admit", { blockedBy: [] }).task.out).toBe(false)
  expect(issuing().task.out).toBe(true)
})

test("a send that was certainly not taken frees the task and its claims", () => {
  for (const story of [
    issuing().fail("dispatch", "unsent"),
    issuing().answer("dispatch", { outcome: "busy" }),
    rejected(),
  ]) {
    expect(story.task.out).toBe(false)
    expect(claimsOf(story.task)).toEqual([])
  }
  expect(rejected().attention).toBe("DISPATCH_REJECTED")
})

test("back-offs start at 1 s and double up to 30 s", () => {
  const story = ready()
  const delays = Array.from({ length: 7 }, () => story.fail("dispatch", "unsent").task.wakeAt - story.now)
  expect(delays).toEqual([1, 2, 4, 8, 16, 30, 30].map((seconds) => seconds * second))
})

test("an unanswered dispatch is asked about at once, and a known order is followed", () => {
  const story = issuing().fail("dispatch")
  expect(story.next("system")).toEqual(["ask", 0])
  expect(story.answer("ask", { state: "ACCEPTED" }).status).toBe("ISSUED")
})

test("an unknown order is parked, still out, and never sent again", () => {
  const story = issuing().fail("dispatch")
  for (let asks = 0; asks < 3; asks++) story.answer("ask", { state: "UNKNOWN_ORDER" })
  expect(story.task).toMatchObject({ status: "FAILED", out: true, attention: { reason: "ORDER_UNKNOWN" } })
  expect(story.answer("ask", { state: "EXECUTING" }).task).toMatchObject({ status: "EXECUTING", attention: null })
})

test("a system that remembers orders is sent the same order again", () => {
  expect(resent().task).toMatchObject({ status: "ISSUING", orderNo: 1 })
})

test("a second send that is not taken leaves the task out, since the first may land", () => {
  const busy = resent().answer("dispatch", { outcome: "busy" })
  expect(busy.task).toMatchObject({ status: "ISSUING", out: true })
  expect(busy.next("system")[0]).toBe("ask")
  expect(resent().answer("dispatch", { outcome: "rejected" }).task).toMatchObject({ status: "FAILED", out: true })
})

test("an accepted order that is unknown later is not sent again, whatever the system remembers", () => {
  expect(issued(remembering).answer("ask", { state: "UNKNOWN_ORDER" }).status).toBe("FAILED")
})

test("with a system that cannot be asked, an unanswered dispatch goes to a person", () => {
  const story = issuing({ system: { canAsk: false } }).fail("dispatch")
  expect(story.task).toMatchObject({ status: "FAILED", out: true, attention: { reason: "ORDER_UNKNOWN" } })
  expect(story.next("system")).toBeUndefined()
})

test.each(["accepted", "busy", "rejected"])("the reply %s does not undo feedback that overtook it", (outcome) => {
  const story = issuing().feedback("EXECUTING").answer("dispatch", { outcome })
  expect(story.task).toMatchObject({ status: "EXECUTING", out: true })
})
