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

const patienceSeconds = 4

/** Fails once someone who waits for the broker should be told, which is before the client itself gives up. */
export const noAnswer: Effect.Effect<never, PulsarError> = Effect.delay(
  Effect.fail(new PulsarError({ message: `no answer within ${patienceSeconds} s` })),
  patienceSeconds * 1000,
)

interface Native {
  close(): Promise<unknown>
}

/** A failure to close means that it is closed already, or that the broker is gone and has forgotten it. */
export const release = (native: Native): Effect.Effect<void> => Effect.ignore(attempt(() => native.close()))

/**
 * Keeps a native object reachable until the scope closes it. Collected while open, a consumer aborts the process,
 * and a client makes its producers hang. One whose opening is interrupted is closed with its client.
 */
export const hold = <A extends Native>(open: () => Promise<A>): Effect.Effect<A, PulsarError, Scope.Scope> =>
  Effect.acquireRelease(attempt(open), release, { interruptible: true })
