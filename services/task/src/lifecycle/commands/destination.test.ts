import { expect, test } from "bun:test"
import { claimsOf } from "../claims.ts"
import { audit, executing, issuing, ready } from "../story.fixture.ts"

const toB = { pointCode: "B1" }
const redirecting = () => executing().do("ChangeDestination", toB)

test("before dispatch it applies at once, and the task must be admitted again", () => {
  const story = ready().do("Admit", { blockedBy: [] }).do("ChangeDestination", toB)
  expect([story.task.spec.endPointCode, story.next("system")]).toEqual(["B1", undefined])
})

test("afterwards both points are claimed until the system answers", () => {
  const story = redirecting()
  expect(claimsOf(story.task)).toEqual(["system:ACS", "point:IN", "point:A1", "point:B1"])
  expect(story.ignores(() => story.do("ChangeDestination", toB))).toBe(true)
  expect(claimsOf(story.answer("redirect", { outcome: "accepted" }).task)).toEqual([
    "system:ACS",
    "point:IN",
    "point:B1",
  ])
  expect(story.feedback("FINISHED").task.actualPointCode).toBe("B1")
})

test("a refused redirect leaves the old destination", () => {
  const { task } = redirecting().answer("redirect", { outcome: "refused" }).feedback("FINISHED")
  expect(task).toMatchObject({ actualPointCode: "A1", attention: null })
})

test.each([
  ["DESTINATION_REFUSED", () => executing({ system: { canRedirect: false } }), "B1"],
  ["POINT_FULL", executing, "FULL"],
  ["ILLEGAL_TRANSITION", redirecting, "C1"],
])("is refused with %s", (reason, begin, pointCode) => {
  expect(begin().attempt("ChangeDestination", { pointCode })).toMatchObject({ reason })
})

test.each(["busy", "rejected"])("if the dispatch in flight comes back %s, there is no order to redirect", (outcome) => {
  const story = issuing().do("ChangeDestination", toB).answer("dispatch", { outcome })
  expect([story.task.spec.endPointCode, story.task.redirect, story.next("system")]).toEqual(["B1", null, undefined])
})

test.each([
  ["was never sent", (story) => story.feedback("FINISHED")],
  ["did not connect", (story) => story.call("redirect").feedback("FINISHED").fail("redirect", "unsent")],
  ["is refused", (story) => story.call("redirect").feedback("FINISHED").answer("redirect", { outcome: "refused" })],
])("a finish is at the old point if the redirect %s", (_, act) => {
  const story = act(redirecting())
  expect([story.task.actualPointCode, story.next("owner")]).toEqual(["A1", ["callback", 0]])
})

test.each([
  ["got no answer", (story) => story.fail("redirect")],
  ["was in flight at a backup", (story) => story.call("redirect").do("Restore")],
  [
    "was refused only when repeated",
    (story) => story.fail("redirect").answer("ask", { state: "EXECUTING" }).answer("redirect", { outcome: "refused" }),
  ],
])("no point is guessed for a finish if the redirect %s", (_, act) => {
  const story = act(redirecting()).feedback("FINISHED")
  expect([story.attention, story.next("owner")]).toEqual(["LOAD_LOST", undefined])
  expect(story.attempt("Force", { ...audit, outcome: "FINISH", actualPointCode: "" }).field).toBe("actual_point_code")
  expect(story.force("FINISH", "B1").task).toMatchObject({ actualPointCode: "B1", attention: null })
  expect(story.next("owner")).toEqual(["callback", 0])
})

test("a finish that names its point ends the doubt", () => {
  const story = redirecting().fail("redirect").feedback("FINISHED", { actualPointCode: "B1" })
  expect([story.task.actualPointCode, story.next("owner")]).toEqual(["B1", ["callback", 0]])
})

test("an owner's earlier redirect is not given again after the destination has changed", () => {
  const story = executing().action("APPLY_ENTER")
  story.answer("gate", { answer: { decision: "REDIRECT", pointCode: "C1" } })
  story.do("ChangeDestination", toB).answer("redirect", { outcome: "accepted" }).action("APPLY_ENTER")
  expect(story.task.gate).toMatchObject({ pointCode: "B1", answer: { decision: "WAIT" } })
})
