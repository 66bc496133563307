import { expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { SqlError } from "@nl-task/sql"
import { Effect, Exit, Logger } from "effect"
import { eventually, temporaryFolder, testScope } from "../../../../tests/support/index.ts"
import { parseSettings } from "../config/load.ts"
import { confirmedByReply } from "../lifecycle/confirmation.ts"
import { Store } from "../store/store.ts"
import { commandJob, createJob, noticeJob } from "./jobs.ts"
import { makeLanes } from "./lanes.ts"
import { directOutlet } from "./outlet.ts"
import { makePolicy } from "./policy.ts"
import { purgeJob } from "./purge.ts"
import { makeWriter } from "./writer.ts"

const settings = Effect.runSync(
  parseSettings(
    "nl: { task: { callback-type: grpc, owners: { LMS: { target: 'a:1' } }, external-systems: { ACS: { driver: http, url: 'http://a' } }, points: { FULL: { cap: 1 } }, time-zone: Asia/Shanghai } }",
    "/",
  ),
)

let made = 0
const newTask = (requestId = `R${++made}`) => ({
  held: false,
  predecessorRequestId: "",
  actor: "",
  spec: {
    ...Object.fromEntries(
      [
        "bizType",
        "bizId",
        "handlerCode",
        "startPointCode",
        "endPointCode",
        "vehicleCode",
        "requestId",
        "fingerprint",
      ].map((key) => [key, requestId]),
    ),
    ownerService: "LMS",
    externalSystem: "ACS",
    requestPayload: "",
    dispatchPayload: "",
    priority: 0,
    notBefore: 0,
    predecessorId: 0,
  },
})

/** A writer on a real store, whose commits are collected. `wrap` can spoil the store's answer. */
const startWriter = async (wrap = (transaction) => transaction, url?: string) => {
  const scope = testScope()
  url ??= `sqlite:${(await scope.use(temporaryFolder())).path}/tasks.db`
  const store = await scope.run(Store.open(url))
  const commits = []
  const policy = makePolicy(settings, new Map(), new Map())
  const lanes = makeLanes(settings, policy)
  const writer = makeWriter(
    { ...store, transact: (plan) => wrap(store.transact(plan)) },
    policy,
    lanes,
    directOutlet,
    (commit) => Effect.sync(() => void commits.push(commit)),
  )
  const start = () => scope.run(Effect.forkScoped(Effect.provide(writer.loop, Logger.layer([]))))
  const submit = (job) => Effect.runPromiseExit(writer.submit(job))
  return { ...scope, url, store, lanes, commits, start, writer, submit }
}

test("commands that arrive together share one commit", async () => {
  await using site = await startWriter()
  await site.start()
  const exits = await Promise.all(Array.from({ length: 50 }, () => site.submit(createJob([newTask()]))))
  expect(exits.every(Exit.isSuccess)).toBe(true)
  expect(site.commits.map(({ changes, leased }) => [changes.tasks.length, leased[0].tasks.length])).toEqual([[50, 50]])
})

test("a command that the database refuses, or that throws, fails alone", async () => {
  await using site = await startWriter()
  await site.start()
  const throwing = {
    run: () => {
      throw new Error("a bug")
    },
  }
  for (const bad of [noticeJob("ACS", null, null), throwing]) {
    const exits = await Promise.all([createJob([newTask()]), bad, createJob([newTask()])].map(site.submit))
    expect(exits.map(Exit.isSuccess)).toEqual([true, false, true])
  }
  expect((await site.run(site.store.site)).tally).toEqual({ "ISSUING/LMS/ACS": 4 })
})

test("after a commit of unknown outcome nobody is called, and a repeat finds what was stored", async () => {
  let isSpoilt = true
  await using site = await startWriter((transaction) =>
    isSpoilt ? Effect.andThen(transaction, new SqlError({ message: "connection lost" })) : transaction,
  )
  await site.start()
  const job = createJob([newTask()])
  expect((await site.submit(job)).cause.reasons).toMatchObject([{ error: { reason: "STORE_UNAVAILABLE" } }])
  expect(site.commits).toEqual([])

  isSpoilt = false
  expect((await site.submit(job)).value.success).toMatchObject([{ replayed: true, task: { status: "ISSUING" } }])
  expect(site.commits.flatMap(({ leased }) => leased)).toEqual([])
})

test("under overload new tasks are turned away at once, and other commands still get in", async () => {
  await using site = await startWriter()
  const wave = () => createJob(Array.from({ length: limits.batchSize }, () => newTask()))
  const queued = Array.from({ length: limits.queuedCommands / limits.batchSize }, () => site.submit(wave()))
  expect((await site.submit(createJob([newTask()]))).cause.reasons).toMatchObject([{ error: { reason: "OVERLOADED" } }])
  queued.push(site.submit(commandJob(1, { _tag: "Tick" })))
  await site.start()
  expect((await Promise.all(queued)).every(Exit.isSuccess)).toBe(true)
  await eventually(site.writer.isIdle)
  expect(Exit.isSuccess(await site.submit(wave()))).toBe(true)
})

const cancel = { _tag: "Cancel", reason: "", actor: "" }
const finished = { _tag: "Feedback", type: "FINISHED", externalEventId: "e1", orderName: "" }

test.each([
  ["the same writer", false],
  ["another writer", true],
])("the commit that frees a point admits a task that %s has blocked, with no sweep", async (_, isOther) => {
  await using site = await startWriter()
  await using other = await startWriter(undefined, site.url)
  await Promise.all([site.start(), other.start()])
  const createAt = async ({ submit }) => {
    const request = newTask()
    request.spec.endPointCode = "FULL"
    return (await submit(createJob([request]))).value.success[0].task
  }
  // The first round leaves the writer believing that no task waits for the point.
  await site.submit(commandJob((await createAt(site)).spec.id, finished))
  let moving = await createAt(site)
  for (let round = 0; round < 3; round++) {
    const waiting = await createAt(isOther ? other : site)
    expect(waiting.blockedBy).toEqual(["point:FULL"])
    await site.submit(commandJob(moving.spec.id, finished))
    ;[moving] = await site.run(site.store.lookups.tasks([waiting.spec.id]))
    expect(moving.status).toBe("ISSUING")
    expect((await site.run(site.store.site)).moves).toEqual({ "system:ACS": 1 })
  }
})

const endCallMidway = ({ lane, ordinary }) => [{ ...ordinary, prepare: () => Effect.sync(() => lane.inFlight--) }]
const cancelHead = ({ lane, ordinary, headId }) => {
  lane.inFlight--
  return [commandJob(headId, cancel), ordinary]
}

test.each([
  ["a call ends in the middle of a commit", endCallMidway, "first"],
  ["the head of the backlog is cancelled", cancelHead, "second"],
])("when %s, the slot goes to the most urgent task", async (_, freeSlot, expected) => {
  await using site = await startWriter()
  await site.start()
  const [lane] = site.lanes.all
  lane.inFlight = lane.free
  const urgent = [newTask("first"), newTask("second")]
  for (const { spec } of urgent) spec.priority = 100
  const headId = (await site.submit(createJob(urgent))).value.success[0].task.spec.id
  await Promise.all(freeSlot({ lane, headId, ordinary: createJob([newTask("ordinary")]) }).map(site.submit))
  const leased = () => site.commits.flatMap((commit) => commit.leased.filter((one) => one.lane === lane))
  await eventually(() => leased().length > 0)
  expect(leased()[0].tasks.map(({ spec }) => spec.bizId)).toEqual([expected])
})

test("a command that shares its commit with the purge of its task finds no task", async () => {
  await using site = await startWriter()
  await site.start()
  const { id } = (await site.submit(createJob([newTask()]))).value.success[0].task.spec
  await site.submit(commandJob(id, { _tag: "Dispatched", attempt: 1, outcome: "accepted" }))
  await site.submit(commandJob(id, finished))
  const confirmation = confirmedByReply({ _tag: "Handled", eventId: `${id}:FINISH` })
  const { task } = (await site.submit(commandJob(id, { _tag: "Confirm", confirmation }))).value.success
  const late = commandJob(id, { ...finished, type: "CANCELLED", externalEventId: "e2" })
  const [feedback, purged] = await Promise.all([late, purgeJob([task])].map(site.submit))
  expect([feedback.value.failure?.reason, purged.value]).toEqual(["TASK_NOT_FOUND", 1])
  expect(await site.run(site.store.events(0, 10))).toEqual([])
})

test("a task number carries the date in the site's zone", () => {
  const { dayOf } = makePolicy(settings, new Map(), new Map())
  expect(["2026-07-12T15:59:59Z", "2026-07-12T16:00:00Z"].map((time) => dayOf(Date.parse(time)))).toEqual([
    "20260712",
    "20260713",
  ])
})
