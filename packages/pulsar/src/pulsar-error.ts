import { Data, Effect, type Scope } from "effect"

export class PulsarError extends Data.TaggedError("PulsarError")<{
  readonly message: string
  /** True if a message may have been stored all the same. */
  readonly inDoubt?: boolean
}> {}

export const toPulsarError = (cause: unknown): PulsarError =>
  new PulsarError({ message: cause instanceof Error ? cause.message : String(cause) })

export const attempt = <A>(run: () => Promise<A>): Effect.Effect<A, PulsarError> =>
  Effect.tryPromise({ try: run, catch: toPulsarError })

/**
 * Keeps a native object reachable until the scope closes it. Collected while open, a consumer aborts the process,
 * and a client makes its producers hang. One whose opening is interrupted is closed with its client.
 */
export const hold = <A extends { close(): Promise<unknown> }>(
  open: () => Promise<A>,
): Effect.Effect<A, PulsarError, Scope.Scope> =>
  Effect.acquireRelease(attempt(open), (held) => Effect.ignore(attempt(() => held.close())), { interruptible: true })
