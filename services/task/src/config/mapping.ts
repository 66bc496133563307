import { Schema } from "effect"

export const orderStates = ["ACCEPTED", "EXECUTING", "FINISHED", "CANCELLED", "FAILED"] as const
export const askStates = [...orderStates, "UNKNOWN_ORDER"] as const
export const reportTypes = [...orderStates, "CANCEL_REFUSED", "PICKED", "APPLY_ENTER", "APPLY_LEAVE", "IGNORE"] as const

const optional = Schema.optionalKey
const Text = optional(Schema.String)
const table = <S extends Schema.Top>(value: S) => optional(Schema.Record(Schema.String, value))

export const headerText = /^[ -~]*$/

export const Headers = Schema.Record(
  Schema.String,
  Schema.String.check(Schema.makeFilter((text) => headerText.test(text) || "must be one line of ASCII text")),
).check(
  Schema.makeFilter(
    (headers) => Object.keys(headers).every((name) => /^[\w-]+$/.test(name)) || "a name is letters, digits, _ and -",
  ),
)

const request = {
  method: optional(Schema.Literals(["GET", "POST", "PUT", "PATCH", "DELETE"])),
  path: Text,
  headers: optional(Headers),
  body: Text,
}
const call = { ...request, reply: Text }

const Call = Schema.Struct(call)
export type CallMapping = typeof Call.Type

/** A vendor's wire format, in JSONata. Every key is optional, since a site's mapping is laid over its driver's. */
export const Mapping = Schema.Struct({
  vars: table(Schema.String),
  dispatch: optional(Schema.Struct({ ...call, after: optional(Schema.Struct(request)) })),
  ask: optional(Schema.Struct({ ...call, states: table(Schema.Literals(askStates)) })),
  cancel: optional(Schema.Struct({ ...call, check: optional(Call) })),
  redirect: optional(Call),
  release: optional(Call),
  webhook: optional(Schema.Struct({ reports: Text, types: table(Schema.Literals(reportTypes)), acknowledge: Text })),
})
export type Mapping = typeof Mapping.Type
