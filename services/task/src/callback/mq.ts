import { callbackSubscription, callbackTopic, TaskCallback } from "@nl-task/contracts"
import { currentTraceparent } from "@nl-task/grpc"
import { type Broker, brokerAdvice, openBroker, openInBackground, type PulsarError } from "@nl-task/pulsar"
import { Effect, type Scope } from "effect"
import { CallFailure } from "../call-failure.ts"
import type { Owner, Pulsar } from "../config/settings.ts"
import type { Channel, Delivery } from "./callback-transport.ts"

const stored: Delivery = { _tag: "Stored" }

/** Publishes to the owner's topic. A broker that is down holds up neither the start nor other owners. */
export const mqDelivery = Effect.fnUntraced(function* (
  broker: Broker,
  pulsar: Pulsar,
  name: string,
  owner: Owner,
): Effect.fn.Return<Channel["deliver"], never, Scope.Scope> {
  const topic = callbackTopic(name, pulsar)
  const open = Effect.andThen(
    broker.ensureSubscription({ topic, subscription: callbackSubscription }),
    // Room for the sends that the engine has given up on, beside those that it waits for.
    broker.producer({ topic, sendTimeoutMs: owner.timeout, maxPending: 2 * owner["max-in-flight"] }),
  )
  const producer = yield* Effect.annotateLogs(openInBackground(pulsar.url, open), { owner: name })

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
