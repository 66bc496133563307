import { databaseUrlPattern } from "@nl-task/sql"
import { Context, DateTime, Option, Schema } from "effect"
import { ExternalSystem } from "./external-system.ts"
import {
  Count,
  HostPort,
  HttpUrl,
  matching,
  Millis,
  oneOf,
  orDefault,
  peerFields,
  Pem,
  Secret,
  ServerTls,
  tlsNeedsHttps,
} from "./values.ts"

const CallbackType = oneOf("mq", "grpc", "feign")
export type CallbackType = typeof CallbackType.Type

const Owner = Schema.Struct({
  "callback-type": Schema.optionalKey(CallbackType),
  target: Schema.optionalKey(HostPort),
  url: Schema.optionalKey(HttpUrl),
  handlers: Schema.optionalKey(Schema.Array(Schema.NonEmptyString)),
  /** What nl-task presents to the owner. */
  token: Schema.optionalKey(Secret),
  ...peerFields,
}).check(tlsNeedsHttps)
export type Owner = typeof Owner.Type

const Pulsar = Schema.Struct({
  url: matching(/^pulsar(\+ssl)?:\/\/\S+$/, "a pulsar:// or pulsar+ssl:// URL"),
  tenant: orDefault(matching(/^[\w.=-]+$/, "a Pulsar name"), "public"),
  namespace: orDefault(matching(/^[\w.=-]+$/, "a Pulsar name"), "default"),
  token: Schema.optionalKey(Schema.NonEmptyString),
  tls: Schema.optionalKey(
    Schema.Struct({ ca: Schema.optionalKey(Pem), cert: Schema.optionalKey(Pem), key: Schema.optionalKey(Pem) }),
  ),
})
export type Pulsar = typeof Pulsar.Type

const Token = Schema.Struct({
  token: Secret,
  role: oneOf("owner", "external-system", "viewer", "operator"),
  /** The owner or external system that it speaks for. The token's name unless set. */
  for: Schema.optionalKey(Schema.NonEmptyString),
})

const listener = (address: string) =>
  orDefault(Schema.Struct({ listen: orDefault(HostPort, address), tls: Schema.optionalKey(ServerTls) }), {})

const Timing = Schema.Struct({
  "back-off": orDefault(Millis, "1s"),
  "max-back-off": orDefault(Millis, "30s"),
  republish: orDefault(Millis, "1m"),
  /** How long a call waits for the outside calls that it caused. */
  "reply-wait": orDefault(Millis, "10s"),
  /** How long booking by hand waits for a handler. The execute package stops one after 30 s. */
  "handler-limit": orDefault(Millis, "35s"),
  /** How often the database is searched for work that has come due. */
  sweep: orDefault(Millis, "200ms"),
})

const AttentionAfter = Schema.Struct({
  failures: orDefault(Count, 5),
  created: orDefault(Millis, "24h"),
  ready: orDefault(Millis, "30m"),
  issuing: orDefault(Millis, "1m"),
  issued: orDefault(Millis, "10m"),
  executing: orDefault(Millis, "30m"),
  cancel: orDefault(Millis, "2m"),
  callback: orDefault(Millis, "5m"),
  action: orDefault(Millis, "5m"),
})

const Retention = Schema.Struct({
  /** How long a task is kept after its close. */
  "purge-after": Millis,
  every: orDefault(Millis, "10m"),
})

const TimeZone = Schema.String.check(
  Schema.makeFilter((name) => Option.isSome(DateTime.zoneMakeNamed(name)) || 'must be a zone such as "Asia/Shanghai"'),
)

const Log = Schema.Struct({
  level: orDefault(Schema.Literals(["debug", "info", "warn", "error"]), "info"),
  /** Unless set: text on a terminal, else JSON. */
  format: Schema.optionalKey(Schema.Literals(["json", "text"])),
})

/** What stands under `nl.task` in the configuration file. */
export const SettingsSchema = Schema.Struct({
  "callback-type": CallbackType,
  database: orDefault(matching(databaseUrlPattern, "sqlite:PATH or postgres://…"), "sqlite:data/tasks.db"),
  "time-zone": Schema.optionalKey(TimeZone),
  grpc: listener("127.0.0.1:50051"),
  http: listener("127.0.0.1:8080"),
  pulsar: Schema.optionalKey(Pulsar),
  owners: Schema.Record(Schema.String, Owner),
  "external-systems": Schema.Record(Schema.String, ExternalSystem),
  /** By point code, or by a prefix and "*", which gives each matching point a cap of its own. */
  points: orDefault(Schema.Record(Schema.String, Schema.Struct({ cap: Count })), {}),
  tokens: orDefault(Schema.Record(Schema.String, Token), {}),
  timing: orDefault(Timing, {}),
  "attention-after": orDefault(AttentionAfter, {}),
  retention: Schema.optionalKey(Retention),
  log: orDefault(Log, {}),
  otlp: Schema.optionalKey(Schema.Struct({ url: HttpUrl })),
})

export class Settings extends Context.Service<Settings, typeof SettingsSchema.Type>()("nl-task/Settings") {}

export const channelOf = (settings: Settings["Service"], owner: Owner): CallbackType =>
  owner["callback-type"] ?? settings["callback-type"]
