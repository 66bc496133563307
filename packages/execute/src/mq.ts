import { callbackSubscription, callbackTopic, TaskCallback, TransportTaskServiceService } from "@nl-task/contracts"
import { connect, traced } from "@nl-task/grpc"
import { type Message, openBroker, openInBackground } from "@nl-task/pulsar"
import { Cause, Effect, FiberSet, Result, Schedule, type Scope, Semaphore } from "effect"
import { isOutcome, readCallback } from "./callback.ts"
import { describe, StartError } from "./errors.ts"
import { drainMs, type Execute } from "./executor.ts"
import { fiveSteps } from "./five-steps.ts"
import type { Callback } from "./handler.ts"
import { openMarkers } from "./marker.ts"
import type { MqOptions } from "./options.ts"

/** The least that the client allows. It has no back-off, so a message waits here before it is nacked. */
const nackDelayMs = 100

const outcomeIn = (owner: string, { data, properties }: Message): Result.Result<Callback, unknown> =>
  Result.try(() => TaskCallback.decode(data)).pipe(
    Result.flatMap((message) => readCallback(owner, message, properties["traceparent"])),
    Result.filterOrFail(isOutcome, ({ eventType }) => `${eventType} is neither FINISH nor CANCEL`),
  )

/** Consumes the owner's topic until the scope closes. A broker that is down is warned of, and waited for. */
export const consume = Effect.fnUntraced(function* (
  owner: string,
  options: MqOptions,
  execute: Execute,
): Effect.fn.Return<void, StartError, Scope.Scope> {
  const { pulsar, concurrency = 64, backOffMs = 1000, maxBackOffMs = 30_000 } = options
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    return yield* new StartError({ message: "mq.concurrency: must be a positive integer" })
  }
  const broker = yield* Effect.mapError(
    openBroker(pulsar),
    ({ message }) => new StartError({ message: `mq.pulsar: ${message}` }),
  )
  const markers = yield* openMarkers(owner, options.redis)
  const tasks = yield* connect(TransportTaskServiceService, { timeoutMs: 10_000, ...options.taskService })
  const confirm = fiveSteps(tasks, markers, execute)
  const consumer = yield* openInBackground(
    pulsar.url,
    broker.consumer({
      topic: callbackTopic(owner, pulsar),
      subscription: callbackSubscription,
      prefetch: 4 * concurrency,
      nackDelayMs,
    }),
  )

  // These wait without a slot, so that failing messages never hold up good ones. Closing hands them back.
  const runLater = yield* FiberSet.makeRuntime()
  const nackLater = ({ nack, redeliveries }: Message) =>
    Effect.sync(() => runLater(Effect.delay(nack, Math.min(backOffMs * 2 ** redeliveries, maxBackOffMs))))

  const take = (message: Message) =>
    Result.match(outcomeIn(owner, message), {
      onFailure: (fault) =>
        Effect.andThen(Effect.logWarning(`Dropped a message that is no callback: ${describe(fault)}`), message.ack),
      onSuccess: (callback) =>
        traced(confirm(callback), "mq callback", { traceparent: callback.traceparent, kind: "consumer" }).pipe(
          Effect.matchCauseEffect({
            onSuccess: () => message.ack,
            onFailure: (cause) =>
              Effect.andThen(
                Effect.logWarning(`${callback.eventId} will be tried again: ${describe(Cause.squash(cause))}`),
                nackLater(message),
              ),
          }),
        ),
    })

  const slots = yield* Semaphore.make(concurrency)
  const run = yield* FiberSet.makeRuntime()
  // Runs once the loop below has stopped, and while the consumer can still ack.
  yield* Effect.addFinalizer(() => Effect.timeoutOption(slots.take(concurrency), drainMs))

  const receive = Effect.retry(
    Effect.flatMap(consumer, (opened) => opened.receive),
    Schedule.spaced("200 millis"),
  )
  yield* receive.pipe(
    Effect.tap(slots.take(1)),
    Effect.map((message) => run(Effect.ensuring(take(message), slots.release(1)))),
    Effect.forever,
    Effect.forkScoped,
  )
  // So that a start that went well means a live subscription.
  yield* Effect.ignore(consumer)
})
