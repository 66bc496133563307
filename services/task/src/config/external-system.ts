import { Schema } from "effect"
import { Count, HttpUrl, Millis, oneOf, orDefault, peerFields, Secret } from "./values.ts"

export const ExternalSystem = Schema.Struct({
  driver: oneOf("http"),
  url: HttpUrl,
  query: Schema.optionalKey(Schema.Literal("none")),
  "cancel-reply": Schema.optionalKey(Schema.Literal("final")),
  "remembers-orders": orDefault(Schema.Boolean, false),
  /** The silence after which an order's state is asked. */
  "ask-after": orDefault(Millis, "30s"),
  /** How many moves it may have at once. */
  cap: Schema.optionalKey(Count),
  /** For a vendor that sends no credential: its webhook is then /webhooks/<system>/<secret>. */
  "webhook-secret": Schema.optionalKey(Secret),
  ...peerFields,
})
export type ExternalSystem = typeof ExternalSystem.Type
