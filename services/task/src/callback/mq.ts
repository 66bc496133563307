import { callbackSubscription, callbackTopic, TaskCallback } from "@nl-task/contracts"
import { currentTraceparent } from "@nl-task/grpc"
import { type Broker, brokerAdvice, openBroker, type Producer, type PulsarError } from "@nl-task/pulsar"
import { Deferred, Effect, Schedule, type Scope } from "effect"
import { CallFailure } from "../call-failure.ts"
import type { Owner, Pulsar } from "../config/settings.ts"
import type { Channel, Delivery } from "./callback-transport.ts"

const stored: Delivery = { _tag: "Stored" }

/**
 * Publishes to the owner's topic. The producer opens in the background, so that a broker that is down holds up
 * neither the start nor other owners. Deliveries wait for the first try, and fail at once while later ones go on.
 */
export const mqDelivery = Effect.fnUntraced(function* (
  broker: Broker,
  pulsar: Pulsar,
  name: string,
  owner: Owner,
): Effect.fn.Return<Channel["deliver"], never, Scope.Scope> {
  const topic = callbackTopic(name, pulsar)
  const firstTry = yield* Deferred.make<Producer, PulsarError>()
  let producer = Deferred.await(firstTry)

  const noteFailure = Effect.fnUntraced(function* (error: PulsarError) {
    producer = Effect.fail(error)
    const isFirst = yield* Deferred.fail(firstTry, error)
    if (isFirst) yield* Effect.logWarning(`${brokerAdvice(pulsar.url, error)}. Callbacks stay pending until then`)
  })
  const noteOpen = Effect.fnUntraced(function* (opened: Producer) {
    producer = Effect.succeed(opened)
    const isFirst = yield* Deferred.succeed(firstTry, opened)
    if (!isFirst) yield* Effect.log(`Pulsar at ${pulsar.url} is back`)
  })

  yield* broker.ensureSubscription({ topic, subscription: callbackSubscription }).pipe(
    // Room for the sends that the engine has given up on, beside those that it waits for.
    Effect.andThen(broker.producer({ topic, sendTimeoutMs: owner.timeout, maxPending: 2 * owner["max-in-flight"] })),
    Effect.tapError(noteFailure),
    Effect.retry(Schedule.spaced("500 millis")),
    Effect.flatMap(noteOpen),
    Effect.annotateLogs({ owner: name }),
    Effect.forkScoped,
  )

  const toFailure = (error: PulsarError) =>
    new CallFailure({ kind: error.inDoubt ? "unknown" : "unsent", message: brokerAdvice(pulsar.url, error) })

  return (callback) =>
    currentTraceparent.pipe(
      Effect.flatMap((traceparent) =>
        Effect.flatMap(producer, ({ send }) =>
          send(callback.taskId, TaskCallback.encode(callback).finish(), traceparent ? { traceparent } : {}),
        ),
      ),
      Effect.mapBoth({ onSuccess: () => stored, onFailure: toFailure }),
    )
})

/** Loads the addon and looks the owner's topic up. It neither subscribes nor publishes. */
export const probeMq = (pulsar: Pulsar, name: string): Effect.Effect<void, string> =>
  openBroker(pulsar).pipe(
    Effect.mapError(({ message }) => message),
    Effect.flatMap((broker) =>
      Effect.mapError(broker.lookUp(callbackTopic(name, pulsar)), (error) => brokerAdvice(pulsar.url, error)),
    ),
    Effect.scoped,
  )
