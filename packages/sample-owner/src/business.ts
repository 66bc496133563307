import { cleanText, limits } from "@nl-task/contracts"
import type { Answer, Callback } from "@nl-task/execute"
import { type RpcError, rpcError } from "@nl-task/grpc"
import type { SqlError } from "@nl-task/sql"
import { Effect, Schema } from "effect"
import type { Kysely } from "kysely"
import type { SharedTables } from "./tables.ts"

/** Something done in a transaction of the owner's database. An RpcError is a refusal by its rules. */
export type Work<A> = Effect.Effect<A, RpcError | SqlError>

/** A POST of the owner's API: from a JSON body to a JSON reply, in one transaction. */
export type Route<Tables> = (body: unknown, tx: Kysely<Tables>) => Work<object>

/** All that is particular to one sample owner. */
export interface Business<Tables extends SharedTables> {
  readonly name: string
  /** The ports that it takes unless told others. */
  readonly ports: { readonly grpc: number; readonly http: number }
  readonly ddl: ReadonlyArray<string>
  readonly handler: {
    readonly code: string
    readonly finished: (callback: Callback, tx: Kysely<Tables>) => Work<void>
    readonly cancelled: (callback: Callback, tx: Kysely<Tables>) => Work<void>
    readonly enter: (callback: Callback, tx: Kysely<Tables>) => Work<Answer>
  }
  readonly routes: Readonly<Record<string, Route<Tables>>>
  /** Its own part of `GET /books`. */
  readonly books: (tx: Kysely<Tables>) => Work<object>
  /** What a new database starts with, as bodies for its routes. */
  readonly sample: Readonly<Record<string, object>>
}

export const Code = Schema.NonEmptyString.check(
  Schema.makeFilter(
    (text) => cleanText(text, limits.codeLength) === text || `must be at most ${limits.codeLength} characters, no NUL`,
  ),
)

export const listOf = <S extends Schema.Top>(item: S) => Schema.Array(item).check(Schema.isMaxLength(10_000))

export const route = <Tables, Body>(
  schema: Schema.Decoder<Body>,
  work: (body: Body, tx: Kysely<Tables>) => Work<object>,
): Route<Tables> => {
  const decode = Schema.decodeUnknownEffect(schema, { onExcessProperty: "error" })
  return (json, tx) =>
    decode(json).pipe(
      Effect.mapError(({ message }) => rpcError("INVALID_FIELD", message)),
      Effect.flatMap((body) => work(body, tx)),
    )
}

export const refusal = (message: string): RpcError => rpcError("ILLEGAL_TRANSITION", message)
