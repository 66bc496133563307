import { Effect, type Scope } from "effect"
import type { Client } from "pulsar-client"
import { loadAddon } from "./addon.ts"
import { type Consumer, type ConsumerOptions, ensureSubscription, openConsumer, type Subscription } from "./consumer.ts"
import { type Credentials, securityOf } from "./credentials.ts"
import { openProducer, type Producer, type ProducerOptions } from "./producer.ts"
import { attempt, hold, noAnswer, PulsarError } from "./pulsar-error.ts"

export interface BrokerOptions extends Credentials {
  /** pulsar://host:port or pulsar+ssl://host:port. */
  readonly url: string
}

/** Producers and consumers fail to open while the broker is down. Once open, they outlive an outage. */
export interface Broker {
  producer(options: ProducerOptions): Effect.Effect<Producer, PulsarError, Scope.Scope>
  /** Joins a Key_Shared subscription. */
  consumer(options: ConsumerOptions): Effect.Effect<Consumer, PulsarError, Scope.Scope>
  /** Makes a Key_Shared subscription exist, since a topic without one keeps nothing. */
  ensureSubscription(subscription: Subscription): Effect.Effect<void, PulsarError>
  /** Asks about a topic, which shows that the broker answers and accepts our credentials. */
  lookUp(topic: string): Effect.Effect<void, PulsarError>
}

/** The client keeps trying for this long before it fails an operation. A broker that has just started needs several seconds. */
const operationTimeoutSeconds = 10

/** The addon's one logger points into the first client, which must therefore never be collected. */
const firstClient: { current?: Client } = {}

/** A client for the life of the scope. It fails if the addon is missing, but makes no connection yet. */
export const openBroker = Effect.fnUntraced(function* (
  options: BrokerOptions,
): Effect.fn.Return<Broker, PulsarError, Scope.Scope> {
  if (options.tls && !options.url.startsWith("pulsar+ssl://")) {
    return yield* new PulsarError({ message: "With tls set, the URL must start with pulsar+ssl://" })
  }
  const addon = yield* loadAddon
  const security = yield* securityOf(addon, options)
  const client = yield* hold(
    async () =>
      new addon.Client({
        ...security,
        serviceUrl: options.url,
        operationTimeoutSeconds,
        connectionTimeoutMs: operationTimeoutSeconds * 1000,
        logLevel: addon.LogLevel.ERROR,
      }),
  )
  firstClient.current ??= client
  return {
    producer: (producer) => openProducer(client, producer),
    consumer: (consumer) => openConsumer(client, consumer),
    ensureSubscription: (subscription) => ensureSubscription(client, subscription),
    lookUp: (topic) => Effect.raceFirst(Effect.asVoid(attempt(() => client.getPartitionsForTopic(topic))), noAnswer),
  }
})

/** What to tell a person when the broker cannot be used. */
export const brokerAdvice = (url: string, error: PulsarError): string =>
  `Pulsar at ${url} cannot be used (${error.message}). Start the broker, or check its URL, credentials, tenant and namespace`
