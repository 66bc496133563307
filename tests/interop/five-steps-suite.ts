import { beforeAll, expect, test } from "bun:test"
import { callbackTopic, TaskCallback } from "@nl-task/contracts"
import { markerKey } from "@nl-task/execute"
import { openBroker, type Producer } from "@nl-task/pulsar"
import { Effect } from "effect"
import { eventually, type startRedis, suiteScope } from "../support/index.ts"
import { callbackOf, finishUnconfirmed } from "./owner-suite.ts"
import type { serve } from "./shell.ts"
import { type Example, ownerName } from "./site.ts"

export interface MqExample extends Example {
  /** The broker's URL. */
  pulsar: string
  redis: Awaited<ReturnType<typeof startRedis>>
  owner: Awaited<ReturnType<typeof serve>>
}

const markerOf = (task: { id: string }) => markerKey(ownerName, `${task.id}:FINISH`)

/** What a consumer of the mq channel does besides running its handler. */
export const fiveStepsSuite = (example: MqExample) => {
  const scope = suiteScope()
  let producer: Producer
  let redis: Bun.RedisClient

  beforeAll(async () => {
    const broker = await scope.run(openBroker({ url: example.pulsar }))
    producer = await scope.run(
      broker.producer({ topic: callbackTopic(ownerName), sendTimeoutMs: 30_000, maxPending: 10 }),
    )
    redis = new Bun.RedisClient(example.redis.url)
  })

  const publish = (task: { id: string }, bytes: Uint8Array) => Effect.runPromise(producer.send(task.id, bytes))
  const publishCopy = (task: { id: string }, outcome: "FINISH" | "CANCEL") =>
    publish(task, TaskCallback.encode(TaskCallback.fromPartial(callbackOf(task, outcome))).finish())

  /** Messages of one key are taken in order, so the log's word on an unknown task shows that those before it are done. */
  const drain = async (task: { id: string }) => {
    const taskId = String(Math.floor(Math.random() * 1e9) + 1)
    await publish(task, TaskCallback.encode(TaskCallback.fromPartial({ taskId })).finish())
    await eventually(() => example.owner.logs().includes(`nl-task has no task ${taskId} of this owner`))
  }

  test("skips what the task does not wait for: too early, the opposite event, a late copy, no callback", async () => {
    const { site, books } = example
    const task = await site.issued()
    await publishCopy(task, "FINISH")
    await publish(task, Buffer.from("ÿ"))
    await drain(task)
    expect(await books.of(task)).toEqual([])
    expect(example.owner.logs()).toContain("which is no callback")

    await books.lock(task.endPointCode)
    await finishUnconfirmed(example, task, "已锁定")
    await publishCopy(task, "CANCEL")
    await drain(task)
    await books.unlock(task.endPointCode)
    await site.reaches(task, "FINISHED")

    await redis.set(markerOf(task), "1")
    await publishCopy(task, "FINISH")
    await drain(task)
    expect(await books.of(task)).toMatchObject([{ event_id: `${task.id}:FINISH` }])
    expect(await redis.exists(markerOf(task))).toBe(false)
  })

  test("leaves a task alone while an operator has stopped its callbacks", async () => {
    const { site, books } = example
    const task = await site.issued()
    await books.lock(task.endPointCode)
    await finishUnconfirmed(example, task, "已锁定")
    // The reply comes only after the owner's whole time limit, which the test need not sit out.
    site.operate("ResolveCallback", task, { step: "RESOLVE_STEP_STOP" }).catch(() => {})
    await eventually(async () => expect((await site.get(task)).callbackStopped).toBe(true))
    await drain(task)
    await books.unlock(task.endPointCode)
    await publishCopy(task, "FINISH")
    await drain(task)
    expect(await books.of(task)).toEqual([])

    await site.operate("ResolveCallback", task, { step: "RESOLVE_STEP_RESUME" })
    await site.reaches(task, "FINISHED")
    expect(await books.of(task)).toHaveLength(1)
  })

  test("with the marker that the execute package writes, it only reports", async () => {
    const { site, books } = example
    const task = await site.issued()
    await redis.set(markerOf(task), "1")
    await site.feedback(task, "FINISHED")
    await site.reaches(task, "FINISHED")
    expect(await books.of(task)).toEqual([])
  })

  test("if nl-task dies before the report, the marker stays until the report is repeated", async () => {
    const { site, books } = example
    const task = await site.issued()
    await books.sql.begin(async (tx) => {
      await tx`lock table bookings`
      await site.feedback(task, "FINISHED")
      const waiting = () => books.sql`select from pg_locks where relation = 'bookings'::regclass and not granted`
      await eventually(async () => (await waiting()).length > 0)
      await site.kill()
    })
    await eventually(() => redis.exists(markerOf(task)))
    expect(await redis.ttl(markerOf(task))).toBeGreaterThan(6 * 24 * 60 * 60)

    await site.start()
    await site.reaches(task, "FINISHED", { timeoutMs: 90_000 })
    await eventually(async () => !(await redis.exists(markerOf(task))))
    expect(await books.of(task)).toHaveLength(1)
  })

  test("goes on without Redis", async () => {
    const { site, books } = example
    redis.close()
    await example.redis.kill()
    const task = await site.issued()
    await site.feedback(task, "FINISHED")
    await site.reaches(task, "FINISHED")
    expect(await books.of(task)).toHaveLength(1)
  })
}
