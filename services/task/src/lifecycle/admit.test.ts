import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { admit, isCandidate } from "./admit.ts"
import { needsOf } from "./claims.ts"
import { issued, ready, second } from "./story.fixture.ts"

const task = (id, spec = {}) => ready({ spec: { id, ...spec } }).task

/** The verdicts by task id. */
const judge = (tasks, { caps = {}, claims = {}, pauses = [] }) => {
  const limits = { capOf: (resource) => caps[resource] ?? Infinity, pauses }
  const verdicts = admit(tasks, (resource) => claims[resource] ?? 0, limits)
  return Object.fromEntries(verdicts.map((verdict) => [verdict.task.spec.id, verdict.blockedBy]))
}

test("higher priority goes first, then age", () => {
  const tasks = [task(3), task(4, { priority: 1 }), task(2), task(1, { priority: -1 })]
  const full = ["system:ACS"]
  expect(judge(tasks, { caps: { "system:ACS": 2 } })).toEqual({ 1: full, 2: [], 3: full, 4: [] })
})

test("a blocked task takes nothing from those behind it", () => {
  const site = { caps: { "point:A1": 1, "system:ACS": 2 }, claims: { "point:A1": 1, "system:ACS": 1 } }
  expect(judge([task(1), task(2, { endPointCode: "B1" })], site)).toEqual({ 1: ["point:A1"], 2: [] })
})

test("a move from a point to itself counts once there", () => {
  const tasks = [1, 2].map((id) => task(id, { endPointCode: "IN" }))
  expect(judge(tasks, { caps: { "point:IN": 2 } })).toEqual({ 1: [], 2: [] })
})

test("a task remembers each cap that has stopped it", () => {
  const blocked = ready().do("Admit", { blockedBy: ["point:A1"] }).task
  const site = { caps: { "point:IN": 1, "point:A1": 1 }, claims: { "point:IN": 1 } }
  expect(judge([blocked], site)).toEqual({ 7: ["point:IN", "point:A1"] })
})

test.each([
  ["", "", true],
  ["ACS", "", true],
  ["WCS", "", false],
  ["", "I", true],
  ["", "A", true],
  ["", "1", false],
  ["WCS", "A", false],
])(
  "a pause of system '%s' and prefix '%s' stops an ACS move from IN to A1: %p",
  (externalSystem, pointPrefix, stops) => {
    expect(judge([task(1)], { pauses: [{ externalSystem, pointPrefix }] })[1]).toHaveLength(stops ? 1 : 0)
  },
)

test("an admitted task is not stopped by its own claim, but is by a pause", () => {
  const admitted = ready().do("Admit", { blockedBy: [] }).task
  const site = { caps: { "point:A1": 1 }, claims: { "point:A1": 1 } }
  expect(judge([admitted], site)[7]).toEqual([])
  expect(judge([admitted], { ...site, pauses: [{ externalSystem: "", pointPrefix: "" }] })[7]).toHaveLength(1)
})

test("a candidate is READY, first on its carrier and past its back-off", () => {
  const mayGo = (story) => isCandidate(story.task, story.now)
  const busy = ready().answer("dispatch", { outcome: "busy" })
  expect([ready(), ready({ ahead: 6 }), issued(), busy].map(mayGo)).toEqual([true, false, false, false])
  expect(mayGo(busy.wait(second))).toBe(true)
})

test("no cap is ever exceeded, and no task is kept back while all of its caps have room", async () => {
  const point = fc.constantFrom("A", "B", "C")
  const specs = fc.array(fc.record({ startPointCode: point, endPointCode: point, priority: fc.nat(2) }))
  const cap = fc.integer({ min: 1, max: 4 })
  const property = fc.property(specs, fc.record({ "point:A": cap, "point:B": cap, "system:ACS": cap }), (all, caps) => {
    const tasks = all.map((spec, index) => task(index + 1, spec))
    const verdicts = judge(tasks, { caps })
    const [going, kept] = [true, false].map((goes) =>
      tasks.filter(({ spec }) => (verdicts[spec.id].length === 0) === goes),
    )
    const room = (resource) =>
      (caps[resource] ?? Infinity) - going.filter((one) => needsOf(one).includes(resource)).length
    return (
      Object.keys(caps).every((name) => room(name) >= 0) &&
      kept.every((one) => needsOf(one).some((name) => room(name) === 0))
    )
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
