import { afterEach, beforeAll, expect, test } from "bun:test"
import { callbackSubscription, callbackTopic, TaskCallback, TransportTaskServiceService } from "@nl-task/contracts"
import { markerKey } from "@nl-task/execute"
import { connect, implement, rpcError, serveGrpc } from "@nl-task/grpc"
import { openBroker } from "@nl-task/pulsar"
import { Effect } from "effect"
import { Redis } from "ioredis"
import { describeMq, eventually, suiteScope, testScope } from "../support/index.ts"
import { failing } from "./owner.ts"
import { messageFor, publisher, startSite } from "./site.ts"

/** Stands between the consumer and nl-task, counts the calls, and fails those that are named in `broken`. */
const startRelay = async (scope, target: string) => {
  const { getTask, receiveCallbackResult } = TransportTaskServiceService
  const tasks = await scope.run(connect({ getTask, receiveCallbackResult }, { target }))
  const broken = new Set<string>()
  const calls: Array<{ name: string; taskId: string }> = []
  const pass = (name: string) => (request) => {
    calls.push({ name, taskId: request.taskId })
    return broken.has(name) ? Effect.fail(rpcError("STORE_UNAVAILABLE", "Broken")) : tasks[name](request)
  }
  const service = implement(
    { getTask, receiveCallbackResult },
    { getTask: pass("getTask"), receiveCallbackResult: pass("receiveCallbackResult") },
  )
  return {
    target: await scope.run(serveGrpc({ listen: "127.0.0.1:0", services: [service] })),
    broken,
    count: (name: string, task) => calls.filter((call) => call.name === name && call.taskId === task.id).length,
  }
}

describeMq("mq: the five steps", () => {
  const scope = suiteScope()
  let site, nlTask, owner, relay, redis, publish

  /** Without the inbox, so that only the steps themselves can keep a handler from running twice. */
  const startConsumer = (mq = {}) =>
    owner.start({ db: null, mq: { ...site.mq, taskService: { target: relay.target }, ...mq } })
  const inject = (message) => publish(message.taskId, TaskCallback.encode(message).finish())
  const runsOf = (task) => owner.finished.requests.filter(({ taskId }) => taskId === task.id)
  const warned = (text: string) => eventually(() => owner.warnings.some((warning) => warning.includes(text)))

  beforeAll(async () => {
    site = await scope.use(
      startSite("mq", { ownerDown: true, settings: { timing: { republish: "1h", "reply-wait": "100ms" } } }),
    )
    ;({ nlTask, owner } = site)
    relay = await startRelay(scope, nlTask.grpc)
    publish = await publisher(scope, site.mq.pulsar.url, owner.name)
    redis = new Redis(site.mq.redis)
    await scope.use({ [Symbol.asyncDispose]: () => redis.quit() })
  })
  afterEach(async () => {
    await owner.stop()
    relay.broken.clear()
    owner.finished.always()
  })

  test("a message that was published before the owner ever subscribed arrives", async () => {
    const task = await site.finished()
    await eventually(async () => {
      const { events } = await nlTask.call("ListTaskEvents", { taskId: task.id })
      return events.some(({ type }) => type === "PUBLISHED")
    })
    expect((await nlTask.get(task)).callbackStatus).toBe("CALLBACK_STATUS_PENDING")
    await startConsumer()
    await nlTask.reaches(task, "FINISHED")
  })

  test("if the report fails, only the report is repeated, under a marker of seven days", async () => {
    relay.broken.add("receiveCallbackResult")
    await startConsumer()
    const task = await site.finished()
    await eventually(() => relay.count("receiveCallbackResult", task) >= 3)
    const key = markerKey(owner.name, `${task.id}:FINISH`)
    expect(key).toBe(`nl-task:handled:${owner.name.toLowerCase()}:${task.id}:FINISH`)
    expect(await redis.ttl(key)).toBeWithin(7 * 86_400 - 600, 7 * 86_400 + 1)

    relay.broken.clear()
    await nlTask.reaches(task, "FINISHED")
    await eventually(async () => (await redis.exists(key)) === 0)
    expect(runsOf(task)).toHaveLength(1)
  })

  test("a marker that outlived its report goes with the next copy", async () => {
    await startConsumer()
    const task = await nlTask.reaches(await site.finished(), "FINISHED")
    await owner.stop()
    const key = markerKey(owner.name, task.eventId)
    await redis.set(key, "1", "EX", 600)
    await inject(messageFor(task, "FINISH"))
    await startConsumer()
    await eventually(async () => (await redis.exists(key)) === 0)
    expect(runsOf(task)).toHaveLength(1)
  })

  test("an old copy tells the handler what is known of the load now", async () => {
    const task = await site.issued()
    await inject(messageFor(task, "CANCEL", { picked: false, actualPointCode: task.startPointCode }))
    await site.report(task, "CANCELLED", { picked: true })
    await startConsumer({ concurrency: 1 })
    await nlTask.reaches(task, "CANCELLED")
    expect(owner.cancelled.requests.filter(({ taskId }) => taskId === task.id)).toMatchObject([
      { picked: true, actualPointCode: "" },
    ])
  })

  test("while nl-task cannot be asked, the message is kept and no handler runs", async () => {
    relay.broken.add("getTask")
    await startConsumer()
    const task = await site.finished()
    await eventually(() => relay.count("getTask", task) >= 3)
    expect(runsOf(task)).toEqual([])
    relay.broken.clear()
    await nlTask.reaches(task, "FINISHED")
  })

  test("early, stale, foreign and undecodable messages are acked, and run no handler", async () => {
    await startConsumer({ concurrency: 1 })
    const early = await site.issued()
    const done = await nlTask.reaches(await site.finished(), "FINISHED")
    site.other.finished.always(failing("Stays pending"))
    const foreign = await site.finished({ ownerService: site.other.name })
    const unknown = { ...early, id: "4242" }

    await publish(early.id, Buffer.from([0xff, 0xff, 0xff]))
    await publish(early.id, Buffer.alloc(0))
    await inject(messageFor(early, "PICKED"))
    await inject(messageFor(early, "FINISH", { eventId: `${early.id}:CANCEL` }))
    for (const task of [early, done, unknown, { ...foreign, ownerService: owner.name }]) {
      for (const event of ["CANCEL", "FINISH"]) await inject(messageFor(task, event))
    }
    await nlTask.reaches(await site.finished(), "FINISHED")
    for (const text of ["no callback", "neither FINISH", "event_id", "4242:FINISH", `${foreign.id}:FINISH`])
      await warned(text)
    const cancels = owner.cancelled.requests.filter(({ taskId }) =>
      [early, done, unknown, foreign].some(({ id }) => id === taskId),
    )
    expect([runsOf(early), runsOf(done).slice(1), runsOf(foreign), cancels].flat()).toEqual([])
    expect((await nlTask.get(early)).status).toBe("TASK_STATUS_ISSUED")

    // Whatever was not acked would come to the next consumer, ahead of the new task.
    await owner.stop()
    owner.warnings.length = 0
    await startConsumer({ concurrency: 1 })
    await nlTask.reaches(await site.finished(), "FINISHED")
    expect([owner.warnings, relay.count("getTask", early)]).toEqual([[], 2])
    site.other.finished.always()
  })

  test("an event whose callbacks an operator has stopped is not handled until they resume", async () => {
    const task = await site.finished()
    const resolve = (step) =>
      nlTask.call("ResolveCallback", { taskId: task.id, step: `RESOLVE_STEP_${step}`, actor: "Li", reason: "By hand" })
    // Its answer would wait out the deliveries in flight.
    resolve("STOP").catch(() => {})
    await eventually(async () => (await nlTask.get(task)).callbackStopped === true)
    await inject(messageFor(task, "FINISH"))
    await startConsumer({ concurrency: 1 })
    await nlTask.reaches(await site.finished(), "FINISHED")
    expect(relay.count("getTask", task)).toBeGreaterThan(0)
    expect(runsOf(task)).toEqual([])
    await resolve("RESUME")
    await nlTask.reaches(task, "FINISHED")
  })

  test("a failed message waits out its back-off without a slot", async () => {
    await startConsumer({ concurrency: 1, backOffMs: 3_600_000, maxBackOffMs: 3_600_000 })
    owner.finished.next(failing("Once"))
    const task = await site.finished()
    await warned(`${task.id}:FINISH will be tried again`)
    for (let others = 0; others < 5; others++) await nlTask.reaches(await site.finished(), "FINISHED")
    expect(runsOf(task)).toHaveLength(1)
    await nlTask.call("RetryCallbacks", { taskId: task.id, actor: "Li", reason: "Mended" })
    await nlTask.reaches(task, "FINISHED")
  })

  test("no more handlers run at once than `concurrency` allows", async () => {
    const tasks = await Promise.all(Array.from({ length: 30 }, () => site.finished()))
    const enough = Promise.withResolvers()
    let [running, most] = [0, 0]
    owner.finished.always(async () => {
      most = Math.max(most, ++running)
      if (running === 3) enough.resolve()
      await enough.promise
      await nlTask.get(tasks[0])
      running--
    })
    await startConsumer({ concurrency: 3 })
    for (const task of tasks) await nlTask.reaches(task, "FINISHED")
    expect(most).toBe(3)
  })

  test("a consumer that stays quiet subscribes anew, and gets back what it had not acked", async () => {
    await using own = testScope()
    const broker = await own.run(openBroker(site.mq.pulsar))
    const subscription = { topic: callbackTopic(`${owner.name}-quiet`), subscription: callbackSubscription }
    const consumer = await own.run(broker.consumer({ ...subscription, prefetch: 10, nackDelayMs: 100, quietMs: 500 }))
    const send = await publisher(own, site.mq.pulsar.url, `${owner.name}-quiet`)
    await send("1", Buffer.from("once"))
    const [first, again] = await own.run(Effect.replicateEffect(consumer.receive, 2))
    expect([first.data.toString(), again.data.toString()]).toEqual(["once", "once"])
    // A verdict for the consumer that is gone does no harm.
    await own.run(Effect.all([first.nack, first.ack, again.ack]))
    await send("1", Buffer.from("next"))
    expect((await own.run(consumer.receive)).data.toString()).toBe("next")
  })

  test("making sure of the subscription takes no message from a live consumer", async () => {
    await using own = testScope()
    const broker = await own.run(openBroker(site.mq.pulsar))
    const subscription = { topic: callbackTopic(`${owner.name}-live`), subscription: callbackSubscription }
    const consumer = await own.run(broker.consumer({ ...subscription, prefetch: 1000, nackDelayMs: 100 }))
    const send = await publisher(own, site.mq.pulsar.url, `${owner.name}-live`)
    const sending = async () => {
      for (let key = 0; key < 300; key++) await send(String(key), Buffer.from(String(key)))
    }
    await Promise.all([sending(), own.run(Effect.replicateEffect(broker.ensureSubscription(subscription), 20))])
    const messages = await own.run(
      Effect.replicateEffect(
        Effect.tap(consumer.receive, ({ ack }) => ack),
        300,
      ),
    )
    expect(new Set(messages.map(({ data }) => data.toString())).size).toBe(300)
    expect(messages.filter(({ redeliveries }) => redeliveries > 0)).toEqual([])
  })
})
