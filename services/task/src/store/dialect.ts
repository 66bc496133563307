import type { SqlError } from "@nl-task/sql"
import type { Effect, Scope } from "effect"
import type { AliasedExpression, CompiledQuery } from "kysely"
import type { Tables, Writes } from "./tables.ts"

export type Run = <Row>(query: CompiledQuery<Row>) => Effect.Effect<ReadonlyArray<Row>, SqlError>

/**
 * A transaction under the writer's lock. Unless committed, it is rolled back when its scope closes. Its statements may
 * be sent before the lock is granted, and run only after.
 */
export interface Locked {
  readonly site: Effect.Effect<Tables["site"], SqlError>
  readonly run: Run
  /** A failure that is no data fault leaves open whether the commit happened. */
  readonly commit: (writes: Writes) => Effect.Effect<void, SqlError>
}

/** The little that differs between SQLite and PostgreSQL. */
export interface Dialect {
  /** Reads what is committed, without the lock. */
  readonly run: Run
  readonly lock: Effect.Effect<Locked, SqlError, Scope.Scope>
  /** Many values as one parameter, so that a statement's text never varies and is prepared once. */
  readonly list: <V extends string | number>(values: ReadonlyArray<V>) => AliasedExpression<{ value: V }, "list">
  /** The parameter that `list` makes of them. */
  readonly listParameter: (values: ReadonlyArray<string | number>) => unknown
}
