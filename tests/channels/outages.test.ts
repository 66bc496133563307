import { beforeAll, expect, test } from "bun:test"
import { callbackSubscription, callbackTopic, CreateTaskRequest } from "@nl-task/contracts"
import { Effect } from "effect"
import { Redis } from "ioredis"
import { createRequest, describeWith, eventually, startPulsar, startRedis, suiteScope } from "../support/index.ts"
import { failing } from "./owner.ts"
import { directChannels, startSite } from "./site.ts"

const patience = { timeoutMs: 240_000, intervalMs: 200 }
const republishMs = 5000

const noneIn = (nlTask, ...statuses: Array<string>) =>
  eventually(async () => {
    const filter = { statuses: statuses.map((status) => `TASK_STATUS_${status}`) }
    return (await nlTask.call("ListTasks", { filter, pageSize: 1 })).tasks === undefined
  }, patience)

/** `whileDown` runs once all are pending, with the time since the first one finished. */
const ownerDownForTenThousand = async (
  channel,
  servers?,
  whileDown = async (_site, _elapsedMs: () => number) => {},
) => {
  const timing = { "back-off": "2s", "max-back-off": "5s", republish: `${republishMs}ms`, sweep: "100ms" }
  await using site = await startSite(channel, {
    servers,
    ownerDown: true,
    settings: { timing, log: { level: "error" } },
  })
  const { nlTask, owner } = site
  const ids: Array<string> = []
  for (let batch = 0; batch < 10; batch++) {
    const requests = Array.from({ length: 1000 }, () =>
      CreateTaskRequest.create(createRequest({ ownerService: owner.name })),
    )
    ids.push(...(await nlTask.rpc.batchCreateTasks({ requests })).results.map(({ task }) => task.id))
  }
  await noneIn(nlTask, "CREATED", "READY", "ISSUING")

  const began = Date.now()
  const finish = (taskId) =>
    nlTask.rpc
      .reportFeedback({ taskId, externalEventId: "done", type: "FEEDBACK_TYPE_FINISHED" })
      .catch((error) => expect(error.reason).toStartWith("CALLBACK_"))
  await Effect.runPromise(Effect.forEach(ids, (id) => Effect.promise(() => finish(id)), { concurrency: 256 }))
  await noneIn(nlTask, "ISSUED", "FINISHED")
  await nlTask.reaches(await site.finished({ ownerService: site.other.name }), "FINISHED")
  await whileDown(site, () => Date.now() - began)

  await owner.start({ mq: site.mq })
  await noneIn(nlTask, "FINISHED_CALLBACK_PENDING")
  const booked = await owner.booked()
  expect([booked.length, new Set(booked)]).toEqual([10_000, new Set(ids.map((id) => `${id}:FINISH`))])
}

for (const channel of directChannels) {
  describeWith([], `${channel}: outages`, () => {
    test("the owner is down while 10,000 tasks finish", () => ownerDownForTenThousand(channel), 600_000)

    test("an owner that hangs with all its slots taken does not delay another", async () => {
      const settings = { timing: { "reply-wait": "10ms" } }
      await using site = await startSite(channel, { entry: { timeout: "1h", "max-in-flight": 1 }, settings })
      const held = site.owner.finished.hold()
      const stuck = [await site.finished(), await site.finished()]
      await held.reached
      await site.nlTask.reaches(await site.finished({ ownerService: site.other.name }), "FINISHED")
      held.open()
      for (const task of stuck) await site.nlTask.reaches(task, "FINISHED")
    })
  })
}

describeWith(["own-pulsar", "own-redis"], "mq: outages", () => {
  const scope = suiteScope()
  let broker, redis, servers

  beforeAll(async () => {
    ;[broker, redis] = await Promise.all([scope.use(startPulsar()), scope.use(startRedis())])
    servers = { pulsar: broker.url, redis: redis.url }
  })

  const subscriptionOf = async ({ name }) => {
    const stats = await fetch(`${broker.adminUrl}/admin/v2/${callbackTopic(name).replace(":/", "")}/stats`)
    return (await stats.json()).subscriptions[callbackSubscription]
  }

  test(
    "the owner is down while 10,000 tasks finish, and the backlog grows only with the logarithm of the time",
    () =>
      ownerDownForTenThousand("mq", servers, async ({ owner }, elapsedMs) => {
        await eventually(async () => (await subscriptionOf(owner)).msgBacklog > 10_000, patience)
        const { msgBacklog, type, consumers } = await subscriptionOf(owner)
        expect({ type, consumers }).toEqual({ type: "Key_Shared", consumers: [] })
        expect(msgBacklog).toBeLessThanOrEqual(10_000 * (1 + Math.floor(Math.log2(1 + elapsedMs() / republishMs))))
      }),
    600_000,
  )

  test("Redis is flushed, frozen and stopped: work goes on, and the inbox books once", async () => {
    await using site = await startSite("mq", { servers, ownerDown: true })
    const { nlTask, owner } = site
    await owner.start({ mq: site.mq })

    // nl-task goes away between the handler and the report, so that the marker is all that is left.
    const held = owner.finished.hold()
    const marked = await site.finished()
    await held.reached
    await nlTask.kill()
    held.open()
    const client = new Redis(redis.url)
    await eventually(async () => (await client.dbsize()) === 1)
    await client.flushall()
    await client.quit()
    await nlTask.start()
    const tasks = [await nlTask.reaches(marked, "FINISHED")]

    for (const strike of [redis.freeze, redis.kill]) {
      await strike()
      tasks.push(await nlTask.reaches(await site.finished(), "FINISHED"))
    }
    await owner.stop()
    owner.warnings.length = 0
    await owner.start({ mq: site.mq })
    tasks.push(await nlTask.reaches(await site.finished(), "FINISHED"))
    await redis.start()
    await eventually(() => owner.warnings.some((warning) => warning.endsWith("is back")))
    expect(owner.warnings).toEqual([
      expect.stringMatching(/^Redis at 127.*Start it/),
      expect.stringMatching(/is back$/),
    ])
    expect(await owner.booked()).toEqual(tasks.map(({ eventId }) => eventId))
  })

  test("the broker is killed: a running site and one that starts meanwhile both settle once it is back", async () => {
    const settings = { timing: { republish: "1h" } }
    await using running = await startSite("mq", { servers, settings })
    running.owner.finished.always(failing("Not yet"))
    const stored = await running.finished()
    await eventually(async () => (await running.nlTask.get(stored)).callbackRetryCount > 0)

    await broker.kill()
    await using starting = await startSite("mq", { servers, settings })
    const pending = [{ site: running, task: stored }]
    for (const site of [running, starting]) {
      const task = await site.finished()
      pending.push({ site, task })
      await site.nlTask.reaches(await site.finished({ ownerService: site.other.name }), "FINISHED")
      await eventually(async () => expect((await site.nlTask.get(task)).lastError).toContain(broker.url))
    }
    for (const log of [starting.nlTask.logs(), starting.owner.warnings.join()]) {
      expect(log).toMatch(new RegExp(`Pulsar at ${broker.url} cannot be used.*Start the broker`))
    }

    running.owner.finished.always()
    await broker.start()
    for (const { site, task } of pending) {
      await site.nlTask.reaches(task, "FINISHED", { timeoutMs: 120_000 })
      expect(await site.owner.timesBooked(`${task.id}:FINISH`)).toBe(1)
    }
    await eventually(async () => (await subscriptionOf(running.owner)).msgBacklog === 0)
  }, 600_000)
})
