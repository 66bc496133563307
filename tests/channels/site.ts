import { callbackTopic, TaskCallback } from "@nl-task/contracts"
import { openBroker } from "@nl-task/pulsar"
import { Effect } from "effect"
import { feignChannel } from "../../services/task/src/callback/feign.ts"
import { grpcChannel } from "../../services/task/src/callback/grpc.ts"
import {
  closable,
  describeWith,
  sharedPulsar,
  sharedRedis,
  startFakeFleet,
  startNlTask,
  type TestScope,
} from "../support/index.ts"
import { makeOwner } from "./owner.ts"

export type Channel = "grpc" | "feign" | "mq"
export const directChannels = ["grpc", "feign"] as const

/** One suite for each channel. Only that of mq needs Pulsar and Redis. */
export const describeChannels = (name: string, needs: Array<string>, body: (channel: Channel) => void) => {
  for (const channel of [...directChannels, "mq"] as const) {
    describeWith([...needs, ...(channel === "mq" ? ["pulsar", "redis"] : [])], `${channel}: ${name}`, () =>
      body(channel),
    )
  }
}

export const sharedServers = async () => ({ pulsar: await sharedPulsar(), redis: await sharedRedis() })

export const messageFor = (task, eventType: string, more = {}) =>
  TaskCallback.create({
    ...task,
    taskId: task.id,
    eventId: `${task.id}:${eventType}`,
    eventType: `EVENT_TYPE_${eventType}`,
    ...more,
  })

/** Sends a message as nl-task would, and gives "Handled" or the failure. */
export const directSender = async (scope: TestScope, channel: Channel, { target, url, ...owner }) => {
  const settings = { timeout: 60_000, ...owner }
  const direct = channel === "grpc" ? await scope.run(grpcChannel(target, settings)) : feignChannel(url, settings)
  return (message: TaskCallback) =>
    Effect.runPromise(Effect.match(direct.deliver(message), { onSuccess: ({ _tag }) => _tag, onFailure: (f) => f }))
}

export const publisher = async (scope: TestScope, url: string, owner: string) => {
  const broker = await scope.run(openBroker({ url }))
  const producer = await scope.run(
    broker.producer({ topic: callbackTopic(owner), sendTimeoutMs: 60_000, maxPending: 1000 }),
  )
  return (key: string, data: Uint8Array) => Effect.runPromise(producer.send(key, data))
}

/** Reads an owner's topic on a subscription of its own. */
export const observe = async (scope: TestScope, url: string, owner: string) => {
  const broker = await scope.run(openBroker({ url }))
  const options = { topic: callbackTopic(owner), subscription: "observer", prefetch: 100, nackDelayMs: 100 }
  const consumer = await scope.run(broker.consumer(options))
  const readUntil = async (task) => {
    const messages: Array<TaskCallback> = []
    while (messages.at(-1)?.taskId !== task.id) {
      messages.push(TaskCallback.decode((await Effect.runPromise(consumer.receive)).data))
    }
    return messages
  }
  return { readUntil }
}

export interface SiteOptions {
  /** The shared ones unless set, and none but for mq. */
  readonly servers?: { readonly pulsar: string; readonly redis: string }
  readonly settings?: object
  /** Laid over the owner's entry in nl-task's settings. */
  readonly entry?: object
  readonly database?: string
  readonly store?: "postgres"
  readonly env?: Record<string, string>
  /** Leaves the first start of the owner to the test. */
  readonly ownerDown?: boolean
}

/** The real nl-task with a fake fleet, an `owner` on the channel, and an `other` owner on grpc. */
export const startSite = (channel: Channel, options: SiteOptions = {}) =>
  closable(async (scope) => {
    const servers = options.servers ?? (channel === "mq" ? await sharedServers() : undefined)
    const fleet = await scope.use(startFakeFleet())
    const owner = await scope.use(makeOwner({ database: options.database }))
    const other = await scope.use(makeOwner())
    const settings = {
      "callback-type": channel,
      pulsar: servers && { url: servers.pulsar },
      owners: {
        [owner.name]: { ...owner.settings, ...options.entry },
        [other.name]: { ...other.settings, "callback-type": "grpc" },
      },
      "external-systems": { ACS: { ...fleet.settings, "ask-after": "1h" } },
      ...options.settings,
    }
    const nlTask = await scope.use(startNlTask(settings, { env: options.env, store: options.store }))
    const mq = servers && {
      pulsar: { url: servers.pulsar },
      redis: servers.redis,
      taskService: { target: nlTask.grpc },
      backOffMs: 20,
      maxBackOffMs: 200,
    }
    await other.start()
    if (!options.ownerDown) await owner.start({ mq })
    // Before nl-task goes, so that no consumer waits on it.
    await scope.use({ [Symbol.asyncDispose]: owner.stop })

    const issued = async (overrides = {}) =>
      nlTask.reaches(await nlTask.create({ ownerService: owner.name, ...overrides }), "ISSUED")
    /** Gives the reply, or the error that says that the callback has not succeeded yet. */
    const report = (task, type: string, more = {}) =>
      nlTask.feedback(task, type, more).catch((error) => {
        if (error.reason?.startsWith("CALLBACK_")) return error
        throw error
      })
    const finished = async (overrides = {}) => {
      const task = await issued(overrides)
      await report(task, "FINISHED")
      return task
    }
    return { nlTask, fleet, owner, other, mq, issued, report, finished }
  })
