import { expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { SqlError } from "@nl-task/sql"
import { Effect, Exit, Logger } from "effect"
import { eventually, temporaryFolder, testScope } from "../../../../tests/support/index.ts"
import { parseSettings } from "../config/load.ts"
import { Store } from "../store/store.ts"
import { commandJob, createJob, noticeJob } from "./jobs.ts"
import { makeLanes } from "./lanes.ts"
import { directOutlet } from "./outlet.ts"
import { makePolicy } from "./policy.ts"
import { makeWriter } from "./writer.ts"

const settings = Effect.runSync(
  parseSettings(
    "nl: { task: { callback-type: grpc, owners: { LMS: { target: 'a:1' } }, external-systems: { ACS: { driver: http, url: 'http://a' } }, time-zone: Asia/Shanghai } }",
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
const startWriter = async (wrap = (transaction) => transaction) => {
  const scope = testScope()
  const store = await scope.run(Store.open(`sqlite:${(await scope.use(temporaryFolder())).path}/tasks.db`))
  const commits = []
  const policy = makePolicy(settings, new Map(), new Map())
  const writer = makeWriter(
    { ...store, transact: (work) => wrap(store.transact(work)) },
    policy,
    makeLanes(settings, policy),
    directOutlet,
    (commit) => Effect.sync(() => void commits.push(commit)),
  )
  const start = () => scope.run(Effect.forkScoped(Effect.provide(writer.loop, Logger.layer([]))))
  return { ...scope, store, commits, start, writer, submit: (job) => Effect.runPromiseExit(writer.submit(job)) }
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

test("a task number carries the date in the site's zone", () => {
  const { dayOf } = makePolicy(settings, new Map(), new Map())
  expect(["2026-07-12T15:59:59Z", "2026-07-12T16:00:00Z"].map((time) => dayOf(Date.parse(time)))).toEqual([
    "20260712",
    "20260713",
  ])
})
