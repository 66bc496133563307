import { Deferred, Effect, Schedule, Scope } from "effect"
import { brokerAdvice } from "./broker.ts"
import { noAnswer, type PulsarError } from "./pulsar-error.ts"

/**
 * Tries to open something until the broker lets it, and warns once if the first try fails or is slow. The effect
 * that it gives waits for that try; after that it answers at once, with the thing or with the latest failure.
 */
export const openInBackground = Effect.fnUntraced(function* <A>(
  url: string,
  open: Effect.Effect<A, PulsarError, Scope.Scope>,
): Effect.fn.Return<Effect.Effect<A, PulsarError>, never, Scope.Scope> {
  // However late it opens, it closes after all that the caller starts from here on.
  const scope = yield* Scope.fork(yield* Effect.scope)
  const firstTry = yield* Deferred.make<A, PulsarError>()
  let latest = Deferred.await(firstTry)

  const noteFailure = Effect.fnUntraced(function* (error: PulsarError) {
    latest = Effect.fail(error)
    const isFirst = yield* Deferred.fail(firstTry, error)
    if (isFirst) yield* Effect.logWarning(`${brokerAdvice(url, error)}. Callbacks stay pending until then`)
  })
  const noteOpen = Effect.fnUntraced(function* (opened: A) {
    latest = Effect.succeed(opened)
    const isFirst = yield* Deferred.succeed(firstTry, opened)
    if (!isFirst) yield* Effect.log(`Pulsar at ${url} is back`)
  })

  yield* Scope.provide(open, scope).pipe(
    Effect.tapError(noteFailure),
    Effect.retry(Schedule.spaced("500 millis")),
    Effect.flatMap(noteOpen),
    Effect.forkScoped,
  )
  yield* noAnswer.pipe(
    Effect.catch((error) => (Deferred.isDoneUnsafe(firstTry) ? Effect.void : noteFailure(error))),
    Effect.forkScoped,
  )
  return Effect.suspend(() => latest)
})
