import { Schema } from "effect"
import { Count, HttpUrl, matching, Millis, oneOf, orDefault, peerFields, Secret } from "./values.ts"

const Headers = Schema.Record(Schema.String, matching(/^[ -~]*$/, "one line of ASCII text")).check(
  Schema.makeFilter(
    (headers) => Object.keys(headers).every((name) => /^[\w-]+$/.test(name)) || "a name is letters, digits, _ and -",
  ),
)

export const ExternalSystem = Schema.Struct({
  driver: oneOf("http"),
  url: HttpUrl,
  /** Sent with every call. */
  headers: Schema.optionalKey(Headers),
  query: Schema.optionalKey(Schema.Literal("none")),
  "cancel-reply": Schema.optionalKey(Schema.Literal("final")),
  "remembers-orders": orDefault(Schema.Boolean, false),
  /** It can change the destination of an order that it holds. */
  "can-redirect": Schema.optionalKey(Schema.Boolean),
  /** The silence after which an order's state is asked. */
  "ask-after": orDefault(Millis, "30s"),
  /** How many moves it may have at once. */
  cap: Schema.optionalKey(Count),
  /** For a vendor that sends no credential: its webhook is then /webhooks/<system>/<secret>. */
  "webhook-secret": Schema.optionalKey(Secret),
  ...peerFields,
})
export type ExternalSystem = typeof ExternalSystem.Type
