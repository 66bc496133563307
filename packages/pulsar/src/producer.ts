import { Effect, type Scope } from "effect"
import type { Client } from "pulsar-client"
import { hold, PulsarError, toPulsarError } from "./pulsar-error.ts"

export interface ProducerOptions {
  readonly topic: string
  readonly sendTimeoutMs: number
  /** Sends past this many unanswered ones fail. */
  readonly maxPending: number
}

export interface Producer {
  /** Succeeds once the broker has stored the message. */
  readonly send: (
    key: string,
    data: Uint8Array,
    properties?: Record<string, string>,
  ) => Effect.Effect<void, PulsarError>
}

export const openProducer = Effect.fnUntraced(function* (
  client: Client,
  { topic, sendTimeoutMs, maxPending }: ProducerOptions,
): Effect.fn.Return<Producer, PulsarError, Scope.Scope> {
  const producer = yield* hold(() =>
    client.createProducer({
      topic,
      sendTimeoutMs,
      maxPendingMessages: maxPending,
      // Batching adds 10 ms to a delivery, and blocking would block the event loop.
      batchingEnabled: false,
      blockIfQueueFull: false,
    }),
  )
  return {
    send: (partitionKey, bytes, properties = {}) =>
      Effect.suspend(() => {
        // The client would queue the message, and a sender that gave up on it would then publish it twice.
        if (!producer.isConnected()) return Effect.fail(new PulsarError({ message: "The connection is lost" }))
        const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
        return Effect.tryPromise({
          try: () => producer.send({ partitionKey, data, properties }),
          catch: (cause) => new PulsarError({ message: toPulsarError(cause).message, inDoubt: true }),
        })
      }),
  }
})
