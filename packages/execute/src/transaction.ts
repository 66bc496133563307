import { Data, Effect, Exit } from "effect"
import type { Kysely, Transaction } from "kysely"
import { describe } from "./errors.ts"

export class DatabaseError extends Data.TaggedError("DatabaseError")<{ readonly message: string }> {}

const toDatabaseError = (thrown: unknown) => new DatabaseError({ message: describe(thrown) })

export const statement = <A>(run: () => Promise<A>): Effect.Effect<A, DatabaseError> =>
  Effect.tryPromise({ try: run, catch: toDatabaseError })

/** Runs an Effect in a Kysely transaction, which commits only if the Effect succeeds. */
export const transact = <Tables, A, E, R>(
  db: Kysely<Tables>,
  work: (tx: Transaction<Tables>) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E | DatabaseError, R> =>
  Effect.flatMap(Effect.context<R>(), (context) =>
    Effect.callback<A, E | DatabaseError>((resume, signal) => {
      let failure: Exit.Exit<never, E> | undefined
      db.transaction()
        .execute(async (tx) => {
          signal.throwIfAborted()
          const exit = await Effect.runPromiseExitWith(context)(
            Effect.suspend(() => work(tx)),
            { signal },
          )
          if (Exit.isSuccess(exit)) return exit.value
          failure = Exit.failCause(exit.cause)
          throw new Error("Kysely rolls back on a throw")
        })
        .then(
          (value) => resume(Effect.succeed(value)),
          (thrown) => resume(failure ?? Effect.fail(toDatabaseError(thrown))),
        )
    }),
  )
