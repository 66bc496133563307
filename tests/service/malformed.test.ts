import { beforeAll, expect, test } from "bun:test"
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf"
import { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import { connect } from "@nl-task/grpc"
import { Effect, Record, Stream } from "effect"
import * as fc from "fast-check"
import { describeMethod } from "../../packages/grpc/src/registry.ts"
import { createRequest, type FakeSite, startFakeSite, suiteScope } from "../support/index.ts"
import { audit, onEachStore } from "./stores.ts"

const methods = { ...TransportTaskServiceService, ...TaskAdminServiceService }
const awkward = [
  "",
  " ",
  "\0",
  "\ud800",
  "__proto__",
  "constructor",
  "*",
  "%",
  "'",
  "-1",
  "1e9",
  "长".repeat(300),
  "LMS",
  "ACS",
]
const text = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "binary" }))
const anyJson = fc.oneof(text, fc.jsonValue({ maxDepth: 3 }))
const times = ["0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "9999-12-31T23:59:59.999999999Z"]
const known = {
  "google.protobuf.Struct": fc.dictionary(text, anyJson),
  "google.protobuf.Timestamp": fc.constantFrom(...times),
  "google.protobuf.Duration": fc.constantFrom("0s", "-5s", "0.000000001s", "315576000000s"),
}

/** Values of the right type, at its edges, so that they get past the decoder and into the handlers. */
const valueOf = (field: DescField) => {
  const one = field.message
    ? (known[field.message.typeName] ?? messageOf(field.message))
    : field.enum
      ? fc.constantFrom(...field.enum.values.map(({ name }) => name), 99)
      : {
          [ScalarType.STRING]: text,
          [ScalarType.BOOL]: fc.boolean(),
          [ScalarType.INT32]: fc.constantFrom(0, 1, -1, 2 ** 31 - 1, -(2 ** 31)),
          [ScalarType.INT64]: fc.constantFrom("0", "1", "-1", "9007199254740991", "9223372036854775807"),
        }[field.scalar]
  return field.fieldKind === "list" ? fc.array(one, { maxLength: 3 }) : one
}

const messageOf = (message: DescMessage) =>
  fc
    .uniqueArray(
      fc.oneof(
        ...message.fields.map((field) => fc.tuple(fc.constant(field.jsonName), valueOf(field))),
        fc.constant(["", undefined]),
      ),
      { maxLength: 3 },
    )
    .map(Object.fromEntries)

onEachStore("malformed requests", (store) => {
  const scope = suiteScope()
  let site: FakeSite
  const hik = { driver: "hikrobot", url: "http://127.0.0.1:1" }
  beforeAll(async () => {
    const settings = { timing: { "reply-wait": "50ms" }, "external-systems": { HIK: hik } }
    site = await scope.use(startFakeSite(settings, { store }))
  })

  /** Nothing here is wrong with the service or its database, so neither may be blamed. */
  const expectNoBlame = (reason: string | undefined) => expect(["INTERNAL", "STORE_UNAVAILABLE"]).not.toContain(reason)

  test.concurrent.each(Object.entries(methods))("to %s never get INTERNAL", async (name, method) => {
    const { input, name: call } = describeMethod(method.path)
    const { raw } = await scope.run(
      connect(
        Record.map({ raw: method }, (m) => ({ ...m, requestSerialize: (bytes) => bytes })),
        { target: site.grpc },
      ),
    )
    const task = await site.create()
    // A request that works, which each case then spoils.
    const valid = {
      ...createRequest(),
      ...audit,
      taskId: task.id,
      externalEventId: "e",
      eventId: `${task.id}:FINISH`,
      type: 1,
      result: 2,
      step: 3,
      decision: 1,
      action: 3,
    }
    const base = Object.fromEntries(
      Object.entries(valid).filter(([key]) => input.fields.some(({ jsonName }) => jsonName === key)),
    )
    const body = fc.oneof(
      { weight: 8, arbitrary: messageOf(input).map((spoilt) => ({ ...base, ...spoilt })) },
      { weight: 1, arbitrary: anyJson },
    )
    await fc.assert(
      fc.asyncProperty(body, fc.uint8Array({ maxLength: 40 }), async (json, bytes) => {
        const stop = new AbortController()
        const response = await site.post(call, JSON.stringify(json), { signal: stop.signal })
        const reply =
          method.responseStream && response.ok ? (await response.body.getReader().read()).value : await response.bytes()
        stop.abort()
        const { details, error } = JSON.parse(Buffer.from(reply).toString().split("\n")[0])
        expectNoBlame((details ?? error?.details)?.[0].reason)

        const binary = raw(Buffer.from(bytes))
        const result = await Effect.runPromise(Effect.result(Effect.isEffect(binary) ? binary : Stream.runHead(binary)))
        if (result._tag === "Failure") expect(result.failure.reason).toBeDefined()
        expectNoBlame(result.failure?.reason)
      }),
      { seed: name.length, numRuns: 60 },
    )
  })

  test("to a webhook are kept and acknowledged", async () => {
    const task = await site.create({ externalSystem: "HIK", held: true })
    const shaped = fc.record({
      reqCode: anyJson,
      method: fc.oneof(fc.constantFrom("start", "outbin", "end", "cancel"), anyJson),
      taskCode: fc.oneof(fc.constant(task.id), anyJson),
      currentPositionCode: anyJson,
    })
    const body = fc.oneof(
      shaped.map((json) => JSON.stringify(json)),
      anyJson.map((json) => JSON.stringify(json)),
      fc.uint8Array(),
    )
    await fc.assert(
      fc.asyncProperty(body, async (sent) => {
        const response = await fetch(`${site.url}/webhooks/HIK`, { method: "POST", body: sent })
        expect([response.status, await response.text()]).toEqual([200, expect.stringMatching(/^\{/)])
      }),
      { seed: 1, numRuns: 150 },
    )
    expect((await site.get(task)).status).toBe("TASK_STATUS_CREATED")

    const { notices, noticeCount } = await site.call("GetOverview")
    expect(noticeCount).toBeGreaterThan(50)
    await site.call("AcknowledgeAttention", { noticeId: notices[0].id, ...audit })
    expect((await site.call("GetOverview")).noticeCount).toBe(noticeCount - 1)
  })
})
