import { identity, Option, Predicate, Schema } from "effect"
import type { Hide } from "../call-failure.ts"
import type { OrderDetails } from "../lifecycle/command.ts"
import { payloadOf } from "../wire/payload.ts"

/** Many a JSON library writes null for a field that is not set. */
export const maybe = <S extends Schema.Top>(schema: S) => Schema.optional(Schema.NullOr(schema))

export const detailFields = {
  actualPointCode: maybe(Schema.String),
  picked: maybe(Schema.Boolean),
  message: maybe(Schema.String),
  payload: Schema.optional(Schema.Unknown),
}

/** Nothing for a payload so deep that it overflows the stack: the report must not be lost over it. */
const payloadText = Option.liftThrowable((payload: unknown) =>
  Predicate.isNullish(payload) ? "" : payloadOf(Predicate.isObject(payload) ? payload : { value: payload }),
)

/** As they came: the engine cuts them to the limits. */
export const toDetails = (
  read: Schema.Struct.Type<typeof detailFields>,
  raw: string,
  hide: Hide = identity,
): OrderDetails => ({
  actualPointCode: read.actualPointCode || undefined,
  picked: read.picked ?? undefined,
  message: read.message ? hide(read.message) : undefined,
  payload: Option.getOrUndefined(payloadText(read.payload)),
  raw: hide(raw),
})
