import { expect, test } from "bun:test"
import { Result } from "effect"
import * as fc from "fast-check"
import { answers, commandOf, failures, options, requests, turns } from "./commands.fixture.ts"
import { commandTags, decide } from "./decide.ts"
import { dueAt, owed } from "./owed.ts"
import { Story } from "./story.fixture.ts"
import { eventIdOf, isFinal, outcomeOf, statuses } from "./task.ts"
import { waitsOf } from "./waits.ts"

const frozen = (value) => {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value
  Object.values(value).forEach(frozen)
  return Object.freeze(value)
}

/** Plays the turns, and yields each decision. Its inputs are frozen, so one that changed them would throw. */
function* decisions(given, sequence) {
  const story = new Story(given)
  for (const turn of sequence) {
    const command = frozen(commandOf(story, turn))
    const facts = frozen(story.facts)
    const before = frozen(story.task)
    const result = decide(before, command, facts)
    const { task: after, events } = Result.getOrElse(result, () => ({ task: before, events: [] }))
    story.task = after
    yield { before, command, after, events, result, facts, rules: facts.rules }
  }
}

const runs = { seed: 20260713, numRuns: 1500 }
const samples = await fc.sample(fc.tuple(options, turns), runs)

/** Drawing the sequences is the slow part, so they are shared, and drawn again only to shrink a failure. */
const always = (name, holds) =>
  test(
    name,
    async () => {
      const holdsThroughout = (given, sequence) => decisions(given, sequence).every(holds)
      if (samples.every(([given, sequence]) => holdsThroughout(given, sequence))) return
      await fc.assert(
        fc.property(fc.tuple(options, turns), ([given, sequence]) => holdsThroughout(given, sequence)),
        runs,
      )
      throw new Error("A sequence failed once, and passed when it was played again")
    },
    60_000,
  )

const sides = ["system", "owner"]
const isSend = ({ before, after }) =>
  after.system.calling === "dispatch" && after.system.attempt !== before.system.attempt
const saysEnded = ({ _tag, type, state }, ending) => (_tag === "Feedback" ? type : state) === ending
const wasNotTaken = ({ outcome, failure }) => outcome === "busy" || outcome === "rejected" || failure?.kind === "unsent"

test("the sequences hold every command, and reach every state, call and second order", () => {
  const tables = [requests, ...Object.values(answers), ...Object.values(failures)]
  expect(new Set(tables.flatMap(Object.keys))).toEqual(new Set(commandTags))
  const reached = new Set()
  for (const [given, sequence] of samples) {
    for (const { after } of decisions(given, sequence)) {
      reached.add(after.status).add(after.system.calling).add(after.owner.calling).add(after.orderNo)
    }
  }
  expect([...statuses, ...Object.keys(answers), 2].filter((wanted) => !reached.has(wanted))).toEqual([])
}, 60_000)

always("a task becomes final only on a confirmation of its own event", ({ before, command, after }) => {
  if (isFinal(before.status) || !isFinal(after.status)) return true
  return command._tag === "Confirm" && command.confirmation.eventId === eventIdOf(before)
})

always("nothing leaves a final state, and no owner is called in one", ({ before, after, rules }) => {
  return !isFinal(before.status) || (after.status === before.status && !owed(after, "owner", rules))
})

always("an event id never changes", ({ before, after }) => !outcomeOf(before) || eventIdOf(after) === eventIdOf(before))

always("a finish needs the system's word or an operator's", ({ before, command, after }) => {
  return (
    outcomeOf(before) || outcomeOf(after) !== "FINISH" || command._tag === "Force" || saysEnded(command, "FINISHED")
  )
})

always("a move that is out is rolled back only when it has certainly stopped, or by force", (decision) => {
  const { before, command, after, rules } = decision
  if (!before.out || outcomeOf(before) || outcomeOf(after) !== "CANCEL") return true
  const isFinalReply = command._tag === "CancelAnswered" && command.outcome === "accepted" && rules.system.cancelIsFinal
  const neverTaken = before.system.calling === "dispatch" && before.sends === 1 && wasNotTaken(command)
  return command._tag === "Force" || saysEnded(command, "CANCELLED") || isFinalReply || neverTaken
})

always("a move that is out is sent again only to a system that remembers orders", (decision) => {
  const { before, after, rules } = decision
  return !isSend(decision) || (after.out && after.status === "ISSUING" && (!before.out || rules.system.remembersOrders))
})

always("a new order needs an operator's word", ({ before, command, after }) => {
  return after.orderNo === before.orderNo || command.orderIsDead || before.retry?.orderIsDead
})

always("no system holds a task that is CREATED or READY", ({ after }) => {
  return !["CREATED", "READY"].includes(after.status) || (!after.out && !after.system.calling)
})

always("a system hears only of orders that it may hold", ({ after, rules }) => {
  return after.out || [undefined, "dispatch", "release"].includes(owed(after, "system", rules))
})

always("an open task names what it waits for", ({ after }) => isFinal(after.status) || waitsOf(after).length > 0)

always("a task that is open or holds its carrier owes a call, has a timer, or was shown to a person", (decision) => {
  const { after, rules } = decision
  if (isFinal(after.status) && !after.holdsCarrier) return true
  const owesCall = sides.some((side) => dueAt(after, side, rules) !== undefined)
  return owesCall || after.wakeAt !== 0 || after.attention !== null || after.acknowledged !== null
})

always("every change of state is in the history, until a dispatch keeps failing", ({ before, after, events }) => {
  const isCounted = after.eventCount === before.eventCount + events.length
  return (
    isCounted && (after.status === before.status || events.at(-1)?.status === after.status || after.system.failures > 3)
  )
})

always("the same input gives the same decision, and a refusal gives no task", ({ before, command, facts, result }) => {
  const isBareRefusal = Result.isSuccess(result) || (result.failure._tag === "Refusal" && !("task" in result.failure))
  return isBareRefusal && Bun.deepEquals(decide(before, command, facts), result)
})

always("a call that is repeated at once succeeds and changes nothing", ({ command, after, result, facts }) => {
  const repeatable = ["Issue", "Cancel", "ChangeDestination", "Confirm", "Feedback", "Force", "StopCallback"]
  const isRepeatable = [...repeatable, "ResumeCallback", "AnswerAction", "ReleaseCarrier", "SetPriority"]
  if (Result.isFailure(result) || !isRepeatable.includes(command._tag)) return true
  return Result.getOrUndefined(decide(after, command, facts))?.task === after
})

always("the result of any call but the one in flight changes nothing", ({ command, after, facts }) => {
  return !("attempt" in command) || Result.getOrThrow(decide(after, command, facts)).task === after
})
