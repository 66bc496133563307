import { expect, test } from "bun:test"
import { join } from "node:path"
import { openDatabase } from "@nl-task/sql"
import { onEachStore } from "../service/stores.ts"
import * as support from "../support/index.ts"
import { retrying, sendersOf, unless } from "./retrying.ts"
import { listTasks } from "./site.ts"

const { createRequest, describePostgres, eventually, testScope, unique } = support

const emptyDatabase = async (scope, store) =>
  store === "postgres"
    ? (await scope.use(support.freshPostgres())).url
    : `sqlite:${join((await scope.use(support.temporaryFolder())).path, "tasks.db")}`

/** Starts them all at once, on an empty database. The fleet cannot be asked, so a lost dispatch result parks its task. */
const startReplicas = async (scope, store, count) => {
  const [owner, fleet] = [await scope.use(support.startFakeOwner()), await scope.use(support.startFakeFleet())]
  const database = await emptyDatabase(scope, store)
  const settings = {
    database,
    owners: { LMS: { ...owner.settings, timeout: "1m" } },
    "external-systems": { ACS: { ...fleet.settings, query: "none", timeout: "1m" } },
  }
  const starts = Array.from({ length: count }, () => scope.use(support.startNlTask(settings)))
  await Promise.allSettled(starts)
  return { owner, fleet, database, replicas: await Promise.all(starts) }
}

/** Runs lifecycles through retrying clients, over gRPC and JSON, for as long as `during` takes. Then checks each. */
const underLoad = async ({ owner, fleet, replicas }, during) => {
  // Slow enough that calls are in flight at any moment.
  fleet.dispatch.always(() => Bun.sleep(50))
  owner.finished.always(() => Bun.sleep(20))
  const senders = await Promise.all(replicas.map((replica) => sendersOf(replica, 60_000)))
  const signal = AbortSignal.timeout(110_000)
  const finished = []
  let isOver = false

  const work = async (kind) => {
    const client = retrying(
      senders.map((both) => both[kind]),
      signal,
    )
    const call = (name, request) => client.call((send) => send(name, request))
    while (!isOver) {
      const { id: taskId } = (await call("CreateTask", createRequest({ requestId: unique("R") }))).task
      const status = () => call("GetTask", { taskId }).then(({ task }) => task.status)
      await eventually(async () => expect(await status()).toBe("TASK_STATUS_ISSUED"), { intervalMs: 50 })
      await call("ReportFeedback", { taskId, externalEventId: "e1", type: "FEEDBACK_TYPE_FINISHED" }).catch(unless())
      await eventually(async () => expect(await status()).toBe("TASK_STATUS_FINISHED"))
      finished.push(taskId)
    }
    return client.counts.retries
  }
  const progress = (more) => {
    const goal = finished.length + more
    return eventually(() => finished.length >= goal, { timeoutMs: 90_000 })
  }
  const [, ...retries] = await Promise.all([
    during(progress).finally(() => (isOver = true)),
    ...Array.from({ length: 16 }, (_, index) => work(index % 2 === 0 ? "grpc" : "json")),
  ])

  const tasks = await listTasks(replicas[0].call)
  finished.sort((a, b) => a - b)
  expect(tasks.map(({ id }) => id).toReversed()).toEqual(finished)
  expect(new Set(tasks.map(({ taskNo }) => taskNo)).size).toBe(finished.length)
  expect(fleet.requests.map(({ orderName }) => orderName).toSorted((a, b) => a - b)).toEqual(finished)
  expect(owner.callbacks.map(({ taskId }) => taskId).toSorted((a, b) => a - b)).toEqual(finished)
  return {
    grpc: retries.some((count, index) => count > 0 && index % 2 === 0),
    json: retries.some((count, index) => count > 0 && index % 2 === 1),
  }
}

describePostgres("three replicas", () => {
  test.concurrent("are restarted in turn under load, and no task is parked and no retrying client fails", async () => {
    await using scope = testScope()
    const site = await startReplicas(scope, "postgres", 3)
    const hadToRetry = await underLoad(site, async (progress) => {
      for (const replica of site.replicas) {
        await progress(30)
        expect(await replica.stop()).toBe(0)
        await progress(30)
        await replica.start()
      }
      await progress(30)
    })
    expect(hadToRetry).toEqual({ grpc: true, json: true })
  })
})

test.concurrent("two processes serve one SQLite file under load, and send each move and callback once", async () => {
  await using scope = testScope()
  await underLoad(await startReplicas(scope, "sqlite", 2), (progress) => progress(300))
})

onEachStore("processes that start at once on an empty database", (store) => {
  test.concurrent("migrate it once, and all serve", async () => {
    await using scope = testScope()
    const { replicas, database } = await startReplicas(scope, store, 4)
    await Promise.all(replicas.map((replica) => replica.call("CreateTask", createRequest())))
    expect((await replicas[0].call("ListTasks")).tasks).toHaveLength(4)
    const { db } = await scope.run(openDatabase(database))
    const names = (await db.selectFrom("task_migration").select("name").execute()).map(({ name }) => name)
    expect(names.filter((name) => name.startsWith("0001"))).toHaveLength(1)
  })

  // A process takes too long to start for the race above to be close. These meet at one instant, again and again.
  test.concurrent("all succeed, also within the same millisecond", async () => {
    await using scope = testScope()
    const databases = await Promise.all(
      Array.from({ length: store === "sqlite" ? 20 : 4 }, () => emptyDatabase(scope, store)),
    )
    const racers = [1, 2, 3].map(() => {
      const said = []
      const child = Bun.spawn([process.execPath, join(import.meta.dir, "migrating.fixture.ts")], {
        ipc: (message) => said.push(message),
      })
      return { child, said }
    })
    await scope.use({ [Symbol.asyncDispose]: async () => racers.forEach(({ child }) => child.kill()) })
    const allHaveSaid = (count) => eventually(() => racers.every(({ said }) => said.length === count))
    await allHaveSaid(1)
    for (const [index, database] of databases.entries()) {
      for (const { child } of racers) child.send(database)
      await allHaveSaid(index + 2)
    }
    expect(new Set(racers.flatMap(({ said }) => said))).toEqual(new Set(["ready", "migrated"]))
  })
})
