import { Effect, type Scope } from "effect"
import type { Client, Consumer as NativeConsumer, ConsumerConfig, MessageId } from "pulsar-client"
import { attempt, hold, type PulsarError } from "./pulsar-error.ts"

export interface Subscription {
  readonly topic: string
  readonly subscription: string
}

export interface ConsumerOptions extends Subscription {
  /** How many messages the client fetches ahead. */
  readonly prefetch: number
  readonly nackDelayMs: number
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
  /** Interrupt it only to close the consumer: the abandoned call keeps the next message until then. */
  readonly receive: Effect.Effect<Message, PulsarError>
}

const subscribe = (client: Client, config: ConsumerConfig) =>
  // "Key_Shared", as Pulsar itself spells it, would silently give Exclusive.
  hold(() => client.subscribe({ ...config, subscriptionType: "KeyShared", subscriptionInitialPosition: "Earliest" }))

/** By id, so that a message that waits for its nack does not keep its body in memory. */
const verdicts = (consumer: NativeConsumer, id: MessageId) => ({
  ack: Effect.ignore(attempt(() => consumer.acknowledgeId(id))),
  nack: Effect.sync(() => consumer.negativeAcknowledgeId(id)),
})

export const openConsumer = Effect.fnUntraced(function* (
  client: Client,
  { topic, subscription, prefetch, nackDelayMs }: ConsumerOptions,
): Effect.fn.Return<Consumer, PulsarError, Scope.Scope> {
  const consumer = yield* subscribe(client, {
    topic,
    subscription,
    receiverQueueSize: prefetch,
    nAckRedeliverTimeoutMs: nackDelayMs,
  })
  return {
    receive: Effect.map(
      attempt(() => consumer.receive()),
      (message) => ({
        data: message.getData(),
        // It comes as an Array with string keys.
        properties: { ...message.getProperties() },
        redeliveries: message.getRedeliveryCount(),
        ...verdicts(consumer, message.getMessageId()),
      }),
    ),
  }
})

/**
 * Subscribes and leaves at once. With no receiver queue it asks for no message, so a live consumer loses none to it.
 * The client allows that on single partitions only.
 */
export const ensureSubscription = (client: Client, { topic, subscription }: Subscription) =>
  Effect.flatMap(
    attempt(() => client.getPartitionsForTopic(topic)),
    Effect.forEach((partition: string) =>
      Effect.scoped(subscribe(client, { topic: partition, subscription, receiverQueueSize: 0 })),
    ),
  ).pipe(Effect.asVoid)
