import { describe, expect, test } from "bun:test"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Effect } from "effect"
import { loadSettings, parseSettings } from "./load.ts"

const clean = `nl:
  task:
    callback-type: grpc # 回调方式
    owners:
      LMS: { target: "127.0.0.1:50061" }
    external-systems:
      ACS: { driver: http, url: "http://127.0.0.1:8090" }
    points:
      007: { cap: 1 }
      入库口: { cap: 2 }
`
const parse = (text: string, env = {}) => Effect.runSync(parseSettings(text, "/site", env))
const faultOf = (text: string, env = {}) => Effect.runSync(Effect.flip(parseSettings(text, "/site", env))).message
const adding = (line: string) => `${clean}    ${line}\n`

const loadBytes = (bytes: string | Buffer) => {
  const folder = mkdtempSync(join(tmpdir(), "nl-task-config-"))
  writeFileSync(join(folder, "nl-task.yaml"), bytes)
  writeFileSync(join(folder, "token"), "0123456789abcdef\r\n")
  const result = Effect.runSync(Effect.result(loadSettings(join(folder, "nl-task.yaml"), {})))
  rmSync(folder, { recursive: true })
  return result
}

test("the defaults are loopback and a SQLite file beside the configuration", () => {
  expect(parse(clean)).toMatchObject({
    database: "sqlite:/site/data/tasks.db",
    grpc: { listen: "127.0.0.1:50051" },
    http: { listen: "127.0.0.1:8080" },
    "external-systems": { ACS: { "remembers-orders": false } },
    timing: { "back-off": 1000, "max-back-off": 30_000, republish: 60_000 },
    points: { "007": { cap: 1 }, 入库口: { cap: 2 } },
  })
})

test("the shipped configuration says mq", () => {
  const file = new URL("../../../../config/nl-task.yaml", import.meta.url).pathname
  expect(Effect.runSync(loadSettings(file, {}))["callback-type"]).toBe("mq")
})

describe("a fault stops the start, and names the key", () => {
  const token = 'token: "0123456789abcdef"'
  test.each([
    [clean.replace(/.*callback-type.*\n/, ""), "nl.task.callback-type: is missing; set it to one of: mq, grpc, feign"],
    [clean.replace("grpc #", "rocketmq #"), 'nl.task.callback-type: Expected "mq" | "grpc" | "feign"'],
    [clean.replace("grpc #", "GRPC #"), 'nl.task.callback-type: Expected "mq" | "grpc" | "feign"'],
    [
      adding("callbackType: mq"),
      "nl.task.callbackType: is not a known key; the keys here are: callback-type, database",
    ],
    [
      clean.replace("target:", "traget:"),
      "nl.task.owners.LMS.traget: is not a known key; the keys here are: callback-type, target, url",
    ],
    [clean.replace(/\{ target.*\}/, "{}"), "nl.task.owners.LMS.target: is missing"],
    [clean.replace("grpc #", "feign #"), "nl.task.owners.LMS.url: is missing"],
    [clean.replace("grpc #", "mq #"), "nl.task.pulsar.url: is missing"],
    [clean.replace("127.0.0.1:50061", "lms"), 'nl.task.owners.LMS.target: must be "host:port"'],
    [clean.replace("owners:", 'owners:\n      lms: { target: "a:1" }'), "differs from lms only in letter case"],
    [clean.replace("LMS:", "L/MS:"), "nl.task.owners.L/MS: a name is"],
    [adding('grpc: { listen: "0.0.0.0:50051" }'), "nl.task.grpc.listen: without tokens, only a loopback address"],
    [adding('http: { listen: "[::]:8080" }'), "nl.task.http.listen: without tokens, only a loopback address"],
    [adding("database: mysql://db"), "nl.task.database: must be sqlite:PATH or postgres://"],
    [adding("time-zone: Beijing"), "nl.task.time-zone: must be a zone"],
    [adding("timing: { back-off: 5 }"), "nl.task.timing.back-off: must be a whole number and a unit"],
    [adding(`tokens: { lms: { ${token}, role: owner } }`), "nl.task.tokens.lms.for: must name the owner"],
    [
      adding(`tokens: { a: { ${token}, role: viewer }, b: { ${token}, role: operator } }`),
      "tokens.b.token: is the same as that of a",
    ],
    [adding("database: ${DB_URL}"), "nl.task.database: the environment variable DB_URL is not set"],
    [
      clean.replace("driver:", "tls: {}, driver:"),
      "external-systems.ACS: has tls, so its url must start with https://",
    ],
    [adding("callback-type: mq"), "Map keys must be unique at line 11"],
    [clean.replace("    owners", "\towners"), "Tabs are not allowed as indentation at line 4"],
    ["", "nl.task.callback-type: is missing"],
  ])("%#", (text, words) => expect(faultOf(text)).toContain(words))
})

test("no fault repeats a secret", () => {
  const lines = [
    "tokens: { a: { token: hunter2, role: viewer } }",
    "database: postgress://u:hunter2@db",
    'otlp: { url: "http://u:hunter2@db" }',
    "tokens: { a: { token: hunter2 ]",
    "tokens: hunter2",
  ]
  for (const line of lines) expect(faultOf(adding(line))).not.toContain("hunter2")
})

test("with tokens, any address may be listened on", () => {
  const text = adding(
    'grpc: { listen: "0.0.0.0:50051" }\n    tokens: { LMS: { token: "0123456789abcdef", role: owner } }',
  )
  expect(parse(text).grpc.listen).toBe("0.0.0.0:50051")
})

test("the environment replaces keys and fills in values, which stay text", () => {
  const env = {
    NL_TASK_DATABASE: "postgres://db/tasks",
    NL_TASK_GRPC_LISTEN: "127.0.0.1:7",
    CAP: "3",
    CODE: "a: [${CAP}",
  }
  const text = clean
    .replace("cap: 1", 'cap: "${CAP}"')
    .replace("cap: 2", 'cap: "${OTHER:4}"')
    .replace("target:", 'handlers: ["${CODE}"], target:')
  expect(parse(text, env)).toMatchObject({
    database: "postgres://db/tasks",
    grpc: { listen: "127.0.0.1:7" },
    owners: { LMS: { handlers: ["a: [${CAP}"] } },
    points: { "007": { cap: 3 }, 入库口: { cap: 4 } },
  })
})

test("a secret can come from a file", () => {
  expect(loadBytes(adding('tokens: { a: { token: "${file:token}", role: viewer } }')).success.tokens.a.token).toBe(
    "0123456789abcdef",
  )
})

test("a file as Windows saves it reads the same, or says that it is not UTF-8", () => {
  expect({ ...loadBytes(`\ufeff${clean.replaceAll("\n", "\r\n")}`).success, database: "" }).toEqual({
    ...parse(clean),
    database: "",
  })
  expect(loadBytes(Buffer.from(`\ufeff${clean}`, "utf16le")).failure.message).toContain("save it as UTF-8")
})

test("old Mac line ends and every spelling of a boolean read the same", () => {
  expect(parse(clean.replaceAll("\n", "\r"))).toEqual(parse(clean))
  for (const [word, value] of Object.entries({ True: true, TRUE: true, False: false })) {
    const { ACS } = parse(clean.replace("driver:", `remembers-orders: ${word}, driver:`))["external-systems"]
    expect(ACS["remembers-orders"]).toBe(value)
  }
})

test.each([
  ["callback-type:\u00a0grpc", "line 3 has a no-break or full-width space"],
  ["callback-type：grpc", "line 3 has a full-width colon"],
  ["\tcallback-type: grpc", "line 3 is indented with a tab"],
])("a character that looks right in %j is named", (line, words) =>
  expect(faultOf(clean.replace("callback-type: grpc", line))).toContain(words),
)
