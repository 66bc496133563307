import { Data, Effect } from "effect"

export class SqlError extends Data.TaggedError("SqlError")<{ readonly message: string; readonly cause?: unknown }> {
  /** True if the database refused the data itself, so that the transaction certainly did not commit. */
  get isDataFault(): boolean {
    const code: unknown = Reflect.get(Object(this.cause), "code")
    // PostgreSQL's classes: data exception, integrity violation, program limit exceeded.
    return typeof code === "string" && /^(22|23|54)...$|^SQLITE_(CONSTRAINT|TOOBIG|MISMATCH)/.test(code)
  }
}

const describe = (cause: unknown): string =>
  cause instanceof AggregateError ? describe(cause.errors[0]) : cause instanceof Error ? cause.message : String(cause)

export const toSqlError = (cause: unknown): SqlError => new SqlError({ message: describe(cause), cause })

/** Runs a Kysely query as an Effect. */
export const query = <A>(run: () => Promise<A>): Effect.Effect<A, SqlError> =>
  Effect.tryPromise({ try: run, catch: toSqlError })
