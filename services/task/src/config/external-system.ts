import { Schema } from "effect"
import { Headers, Mapping } from "./mapping.ts"
import { Count, HttpUrl, Millis, oneOf, orDefault, peerFields, Secret, tlsNeedsHttps } from "./values.ts"

export const ExternalSystem = Schema.Struct({
  driver: oneOf("http", "hikrobot", "seer", "opentcs"),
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
  mapping: Schema.optionalKey(Mapping),
  ...peerFields,
}).check(tlsNeedsHttps)
export type ExternalSystem = typeof ExternalSystem.Type
