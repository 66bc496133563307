import { Schema } from "effect"

const Url = Schema.String.check(Schema.makeFilter((text) => /^https?:\/\/./.test(text) || "must be an http(s):// URL"))

/** What can be changed in a running system. README.md describes each key. */
export const Behaviour = Schema.Struct({
  stepMs: Schema.Int.check(Schema.isGreaterThanOrEqualTo(0)),
  vehicles: Schema.Number.check(Schema.isGreaterThanOrEqualTo(0)),
  gates: Schema.Array(Schema.Literals(["enter", "leave"])),
  cancelWithLoad: Schema.Literals(["refuse", "return", "drop", "keep"]),
  reportTo: Schema.Array(Url),
  reports: Schema.Literals(["all", "final"]),
  token: Schema.String,
  webhookSecret: Schema.String,
  down: Schema.Boolean,
})
export type Behaviour = typeof Behaviour.Type

export const defaultBehaviour: Behaviour = {
  stepMs: 100,
  vehicles: Infinity,
  gates: [],
  cancelWithLoad: "refuse",
  reportTo: [],
  reports: "all",
  token: "",
  webhookSecret: "",
  down: false,
}
