import { Effect, type Scope } from "effect"
import type {
  Client,
  Consumer as NativeConsumer,
  ConsumerConfig,
  Message as NativeMessage,
  MessageId,
} from "pulsar-client"
import { attempt, hold, type PulsarError, release } from "./pulsar-error.ts"

export interface Subscription {
  readonly topic: string
  readonly subscription: string
}

export interface ConsumerOptions extends Subscription {
  /** How many messages the client fetches ahead. */
  readonly prefetch: number
  readonly nackDelayMs: number
  /** After this long without a message, the consumer subscribes anew. A minute unless set. */
  readonly quietMs?: number
}

export interface Message {
  readonly data: Buffer
  readonly properties: Readonly<Record<string, string>>
  /** Counted in the broker's memory, so it starts again with the broker. */
  readonly redeliveries: number
  /** A lost ack only brings the message again. */
  readonly ack: Effect.Effect<void>
  readonly nack: Effect.Effect<void>
}

export interface Consumer {
  /**
   * Fails while the broker is down; call it again. Interrupt it only to close the consumer, since the abandoned call
   * keeps the next message until then.
   */
  readonly receive: Effect.Effect<Message, PulsarError>
}

const subscribe = (client: Client, config: ConsumerConfig) =>
  // "Key_Shared", as Pulsar itself spells it, would silently give Exclusive.
  client.subscribe({ ...config, subscriptionType: "KeyShared", subscriptionInitialPosition: "Earliest" })

/** By id, so that a message that waits for its nack does not keep its body in memory. */
const verdicts = (consumer: NativeConsumer, id: MessageId) => ({
  ack: Effect.ignore(attempt(() => consumer.acknowledgeId(id))),
  nack: Effect.sync(() => consumer.negativeAcknowledgeId(id)),
})

const messageOf = (consumer: NativeConsumer, message: NativeMessage): Message => ({
  data: message.getData(),
  // It comes as an Array with string keys.
  properties: { ...message.getProperties() },
  redeliveries: message.getRedeliveryCount(),
  ...verdicts(consumer, message.getMessageId()),
})

const watchMs = 200

/**
 * The client's own reconnection is not relied on. If a broker that is still starting fails its new subscription,
 * libpulsar 4.1 never tries again, and says that it is connected (apache/pulsar-client-cpp#577). So a native consumer
 * that has lost its connection, or has long been quiet, is closed, and `receive` opens another.
 */
export const openConsumer = Effect.fnUntraced(function* (
  client: Client,
  { topic, subscription, prefetch, nackDelayMs, quietMs = 60_000 }: ConsumerOptions,
): Effect.fn.Return<Consumer, PulsarError, Scope.Scope> {
  const config = { topic, subscription, receiverQueueSize: prefetch, nAckRedeliverTimeoutMs: nackDelayMs }
  let native: NativeConsumer | undefined
  let quietSince = Infinity

  const open = Effect.map(
    attempt(() => subscribe(client, config)),
    (opened) => (native = opened),
  )
  const close = Effect.suspend(() => {
    const closing = native
    native = undefined
    return closing ? release(closing) : Effect.void
  }).pipe(Effect.uninterruptible)

  yield* Effect.acquireRelease(open, () => close, { interruptible: true })
  yield* Effect.suspend(() =>
    native?.isConnected() === false || performance.now() - quietSince > quietMs ? close : Effect.void,
  ).pipe(Effect.delay(watchMs), Effect.forever, Effect.forkScoped)

  const receiveFrom = (consumer: NativeConsumer) => {
    quietSince = performance.now()
    return Effect.matchEffect(
      attempt(() => consumer.receive().finally(() => (quietSince = Infinity))),
      {
        onSuccess: (message) => Effect.succeed(messageOf(consumer, message)),
        onFailure: (error) => (consumer === native ? Effect.fail(error) : receive),
      },
    )
  }
  const receive: Consumer["receive"] = Effect.suspend(() =>
    native ? receiveFrom(native) : Effect.flatMap(open, receiveFrom),
  )
  return { receive }
})

/**
 * Subscribes and leaves at once, with no receiver queue, which the client allows on single partitions only.
 *
 * It never joins live consumers: their keys would move to it for a moment, and a message that was nacked just then
 * would not be delivered again until the next one is published. An exclusive try is turned away while there are any.
 */
export const ensureSubscription = (client: Client, { topic, subscription }: Subscription) => {
  const visit = (partition: string) => {
    const config = { topic: partition, subscription, receiverQueueSize: 0 }
    return Effect.scoped(
      hold(() =>
        client.subscribe({ ...config, subscriptionType: "Exclusive", subscriptionInitialPosition: "Earliest" }),
      ),
    ).pipe(
      Effect.andThen(Effect.scoped(hold(() => subscribe(client, config)))),
      Effect.catchIf(
        ({ message }) => message.includes("ConsumerBusy"),
        () => Effect.void,
      ),
    )
  }
  return Effect.flatMap(
    attempt(() => client.getPartitionsForTopic(topic)),
    Effect.forEach(visit),
  ).pipe(Effect.asVoid)
}
