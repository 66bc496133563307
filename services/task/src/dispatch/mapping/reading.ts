import { Effect, Option, Schema } from "effect"
import { fault, type MappingError } from "./expression.ts"

const decodeJson = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown))

/** Undefined for a body that is not JSON. */
export const jsonOf = (body: string): unknown => Option.getOrUndefined(decodeJson(body))

/** Vendors give one and the same code now as text, now as a number. */
export const Name = Schema.Union([Schema.NonEmptyString, Schema.Int])

/** Checks what the expression at `key` gave. */
export const expecting = <A>(key: string, schema: Schema.Decoder<A>) => {
  const decode = Schema.decodeUnknownEffect(schema, { onExcessProperty: "error" })
  return (value: unknown): Effect.Effect<A, MappingError> =>
    value === undefined
      ? fault(key, "gives nothing")
      : Effect.mapError(decode(value), ({ message }) => fault(key, message))
}

/** Looks a vendor's name up in the table at `key`. Our own names need no entry. */
export const translating =
  <Ours extends string>(key: string, ours: ReadonlyArray<Ours>, table: Readonly<Record<string, Ours>> = {}) =>
  (name: string | number): Effect.Effect<Ours, MappingError> => {
    const found = Object.hasOwn(table, name) ? table[name] : ours.find((own) => own === name)
    return found ? Effect.succeed(found) : fault(key, `has no entry for ${JSON.stringify(name).slice(0, 100)}`)
  }
