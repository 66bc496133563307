import { Effect, Schema, SchemaTransformation } from "effect"

/** A key that may be left out. The default is written as it would be in the file. */
export const orDefault = <S extends Schema.Top>(schema: S, value: S["Encoded"]) =>
  schema.pipe(Schema.withDecodingDefaultKey(Effect.succeed(value)))

/** A choice that must be made: leaving it out names the allowed values too. */
export const oneOf = <const L extends ReadonlyArray<string>>(...literals: L) =>
  Schema.Literals(literals).annotateKey({ messageMissingKey: `is missing; set it to one of: ${literals.join(", ")}` })

export const matching = (pattern: RegExp, expected: string) =>
  Schema.String.check(Schema.makeFilter((text) => pattern.test(text) || `must be ${expected}`))

export const Count = Schema.Int.check(Schema.isGreaterThan(0))

const unitMs: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }
const durationPattern = /^([1-9]\d{0,6}) ?(ms|s|m|h|d)$/i

/** "500ms", "30s", "5m", "2h" or "90d", as milliseconds. */
export const Millis = matching(durationPattern, 'a whole number and a unit (ms, s, m, h, d), such as "30s"').pipe(
  Schema.decodeTo(
    Schema.Number,
    SchemaTransformation.transform({
      decode: (text) => {
        const [, amount, unit = ""] = durationPattern.exec(text) ?? []
        return Number(amount) * (unitMs[unit.toLowerCase()] ?? 0)
      },
      encode: (ms) => `${ms}ms`,
    }),
  ),
)

export const HostPort = Schema.String.check(
  Schema.makeFilter((text) => {
    const port = /^(?:\[[\da-f:.]+\]|[\w.-]+):(\d{1,5})$/i.exec(text)?.[1]
    return Number(port) < 65_536 || 'must be "host:port", such as "127.0.0.1:50051"'
  }),
)

export const HttpUrl = Schema.String.check(
  Schema.makeFilter((text) => {
    const url = URL.parse(text)
    if (!url || !/^https?:$/.test(url.protocol)) return "must be an http:// or https:// URL"
    return (url.username === "" && url.password === "") || "must not hold a user or password; use a token or a header"
  }),
)

/** Fit for a header and for a path. */
export const Secret = matching(/^[\w.~+/=-]{16,512}$/, "16 or more letters, digits or ._~+/=-")

/** PEM text. Write `${file:PATH}` to take it from a file. */
export const Pem = matching(/-----BEGIN /, "PEM text; to read a file, write ${file:PATH}")

export const ServerTls = Schema.Struct({ cert: Pem, key: Pem, "client-ca": Schema.optionalKey(Pem) }).pipe(
  Schema.decodeTo(
    Schema.Struct({ cert: Schema.String, key: Schema.String, clientCa: Schema.UndefinedOr(Schema.String) }),
    SchemaTransformation.transform({
      decode: (tls) => ({ cert: tls.cert, key: tls.key, clientCa: tls["client-ca"] }),
      encode: ({ cert, key, clientCa }) => ({ cert, key, ...(clientCa && { "client-ca": clientCa }) }),
    }),
  ),
)

const ClientTls = Schema.Struct({
  ca: Schema.optionalKey(Pem),
  cert: Schema.optionalKey(Pem),
  key: Schema.optionalKey(Pem),
  serverName: Schema.optionalKey(Schema.NonEmptyString),
}).pipe(Schema.encodeKeys({ serverName: "server-name" }))

/** What owners and external systems have alike. */
export const peerFields = {
  tls: Schema.optionalKey(ClientTls),
  timeout: orDefault(Millis, "5s"),
  "max-in-flight": orDefault(Count, 64),
}

/** Otherwise credentials would go out in the clear, while the file looks secure. */
export const tlsNeedsHttps = Schema.makeFilter<{ readonly tls?: unknown; readonly url?: string }>(
  ({ tls, url }) => !(tls && url && /^http:/i.test(url)) || "has tls, so its url must start with https://",
)
