import { beforeAll, describe, expect, test } from "bun:test"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import {
  createRequest,
  describeWith,
  type FakeSite,
  makeCertificates,
  startFakeSite,
  suiteScope,
  temporaryFolder,
} from "../support/index.ts"
import { audit, failure } from "./stores.ts"

const secret = (name: string) => `${name}-0123456789abcdef`
const roles = {
  LMS: "owner",
  WMS: "owner",
  ACS: "external-system",
  HIK: "external-system",
  wall: "viewer",
  ops: "operator",
}
const tokens = Object.fromEntries(Object.entries(roles).map(([name, role]) => [name, { role, token: secret(name) }]))
const hik = { driver: "hikrobot", url: "http://127.0.0.1:1", "webhook-secret": secret("hook") }

/** Written apart from the service's own table. A call that is missing here fails the walk. */
const allowed = {
  "LMS ops": ["createTask", "batchCreateTasks", "issueTask", "cancelTask", "changeDestination"],
  "LMS ACS wall ops": ["getTask", "listTasks"],
  ACS: ["reportFeedback", "reportAction"],
  LMS: ["receiveCallbackResult"],
  "LMS wall ops": ["listTaskEvents", "watchTasks"],
  "wall ops": ["getOverview"],
  ops: [
    "forceFinishTask",
    "forceCancelTask",
    "retryTask",
    "retryCallbacks",
    "resolveCallback",
    "answerAction",
    "releaseCarrier",
    "setPriority",
    "acknowledgeAttention",
    "actOnTasks",
    "pause",
    "resume",
  ],
}

describe("with tokens", () => {
  const scope = suiteScope()
  let site: FakeSite
  const as = (name: string) => ({ token: secret(name) })
  beforeAll(async () => {
    const settings = {
      tokens,
      log: { level: "debug" },
      owners: { WMS: { target: "127.0.0.1:1" } },
      "external-systems": { HIK: hik },
    }
    site = await scope.use(startFakeSite(settings, as("ops")))
  })

  test.each(Object.entries({ ...TransportTaskServiceService, ...TaskAdminServiceService }))(
    "%s is open to its roles alone",
    async (name, { path, responseStream }) => {
      const [callers] = Object.entries(allowed).find(([, calls]) => calls.includes(name)) ?? []
      expect(callers).toBeDefined()
      for (const caller of ["LMS", "ACS", "wall", "ops", "stranger", undefined]) {
        const token = caller && secret(caller)
        const expected = callers.split(" ").includes(caller)
          ? undefined
          : caller in roles
            ? "PERMISSION_DENIED"
            : "UNAUTHENTICATED"
        // A bad cursor ends the stream, as the empty request ends most other calls, but only after the rule.
        const request = responseStream ? { cursor: "x" } : {}
        const reply = (await site.connect({ token }))[name](request)
        const byGrpc = await (responseStream ? Array.fromAsync(reply) : reply).catch((error) => error)
        const json = await (await site.post(path.split("/")[2], request, { token })).json()
        for (const reason of [byGrpc.reason, (json.error ?? json).details?.[0].reason]) {
          expect([caller, ["PERMISSION_DENIED", "UNAUTHENTICATED"].find((denial) => denial === reason)]).toEqual([
            caller,
            expected,
          ])
        }
      }
    },
  )

  test("an owner can neither see nor touch another's task, and a system only its own", async () => {
    const task = await site.reaches(await site.create({ requestPayload: { price: 7 } }), "ISSUED")
    const attempts = [
      ["WMS", "GetTask", {}],
      ["WMS", "ListTaskEvents", {}],
      ["WMS", "CancelTask", {}],
      ["WMS", "IssueTask", {}],
      ["WMS", "ChangeDestination", { endPointCode: "X" }],
      ["WMS", "ReceiveCallbackResult", { eventId: `${task.id}:FINISH`, result: "CALLBACK_STATUS_SUCCESS" }],
      ["HIK", "GetTask", {}],
      ["HIK", "ReportFeedback", { externalEventId: "e", type: "FEEDBACK_TYPE_FINISHED" }],
      ["HIK", "ReportAction", { externalEventId: "e", type: "ACTION_TYPE_PICKED" }],
    ] as const
    for (const [caller, call, more] of attempts) {
      const error = await failure(site.call(call, { taskNo: task.taskNo, ...more }, as(caller)))
      expect(error.reason).toBe("TASK_NOT_FOUND")
      expect(error.message).not.toContain(task.id)
    }
    for (const caller of ["WMS", "HIK"])
      expect(await site.call("ListTasks", { filter: { search: task.id } }, as(caller))).toEqual({})
    expect((await failure(site.call("ListTasks", { filter: { ownerService: "LMS" } }, as("WMS")))).status).toBe(403)
    expect((await failure(site.call("ListTaskEvents", { site: true }, as("WMS")))).status).toBe(403)
    expect((await failure(site.call("CreateTask", createRequest(), as("WMS")))).status).toBe(403)
    const successor = createRequest({ ownerService: "WMS", predecessorId: task.id })
    expect((await failure(site.call("CreateTask", successor, as("WMS")))).reason).toBe("TASK_NOT_FOUND")

    const { task: own } = await site.call("CreateTask", createRequest({ ownerService: "WMS", held: true }), as("WMS"))
    for await (const message of (await site.connect(as("WMS"))).watchTasks({ cursor: "0" })) {
      if (!message.task) continue
      expect(message.task.id).toBe(own.id)
      break
    }
    expect((await site.call("GetTask", { taskId: task.id }, as("ACS"))).task).not.toHaveProperty("requestPayload")
    expect((await site.call("GetTask", { taskId: task.id }, as("wall"))).task).not.toHaveProperty("allowedOperations")
    expect((await site.get(task)).status).toBe("TASK_STATUS_ISSUED")
  })

  test("the history names the token beside any name that its holder gives", async () => {
    const task = await site.create({ held: true })
    await site.call("SetPriority", { taskId: task.id, priority: 5, reason: audit.reason })
    await site.call("SetPriority", { taskId: task.id, priority: 6, ...audit })
    const { events } = await site.call("ListTaskEvents", { taskId: task.id })
    expect(events.map(({ actor }) => actor)).toEqual(["ops", "ops", `${audit.actor} (ops)`])
  })

  test("a webhook takes its path's secret or its system's token, and metrics a viewer's", async () => {
    const status = async (path: string, caller?: string) => {
      const headers = caller ? { authorization: `Bearer ${secret(caller)}` } : {}
      return (
        await fetch(
          site.url + path,
          path.startsWith("/webhooks") ? { method: "POST", body: "{}", headers } : { headers },
        )
      ).status
    }
    expect(await status(`/webhooks/HIK/${secret("hook")}`)).toBe(200)
    expect(await status(`/webhooks/HIK/${secret("hook")}/agv/agvCallbackService/agvCallback`)).toBe(200)
    expect(await status("/webhooks/HIK", "HIK")).toBe(200)
    for (const path of [
      "/webhooks/HIK",
      `/webhooks/HIK/${secret("hook")}x`,
      `/webhooks/ACS/${secret("hook")}`,
      "/metrics",
    ])
      expect(await status(path)).toBe(401)
    for (const caller of ["ACS", "ops"]) expect(await status("/webhooks/HIK", caller)).toBe(403)
    expect(await status("/metrics", "LMS")).toBe(403)
    expect(await status("/metrics", "wall")).toBe(200)
    expect(await status("/healthz")).toBe(200)
  })

  test("no secret reaches the log", () => {
    expect(site.logs()).toContain("PRIORITY_SET")
    expect(site.logs()).not.toContain("0123456789abcdef")
  })
})

test("without tokens, a page of another origin or host name cannot drive the service", async () => {
  await using site = await startFakeSite({ "external-systems": { HIK: { driver: hik.driver, url: hik.url } } })
  const port = site.http.split(":")[1]
  const foreign = [
    { origin: "https://shop.example" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { host: `shop.example:${port}` },
    { host: `127.0.0.1.shop.example:${port}`, origin: `http://127.0.0.1.shop.example:${port}` },
  ]
  for (const headers of foreign) {
    expect((await site.post("CreateTask", createRequest(), { headers })).status).toBe(403)
    expect((await fetch(`${site.url}/webhooks/HIK`, { method: "POST", body: "{}", headers })).status).toBe(403)
  }
  expect(await site.call("ListTasks", {}, { headers: { origin: site.url } })).toEqual({})
  expect(
    await site.call("ListTasks", {}, { headers: { host: `localhost:${port}`, origin: `http://localhost:${port}` } }),
  ).toEqual({})
})

describeWith(["openssl"], "TLS", () => {
  test.each(["TLS", "mTLS"])("%s guards gRPC and HTTP", async (mode) => {
    await using folder = await temporaryFolder()
    const [{ ca, server, client: ours }, stranger] = [
      await makeCertificates("DNS:localhost,IP:127.0.0.1"),
      await makeCertificates(),
    ]
    const fromFile = (name: string, pem: string) => {
      writeFileSync(join(folder.path, name), pem)
      return `\${file:${join(folder.path, name)}}`
    }
    const tls = {
      cert: fromFile("cert", server.cert),
      key: fromFile("key", server.key),
      ...(mode === "mTLS" && { "client-ca": fromFile("ca", ca) }),
    }
    await using site = await startFakeSite({ grpc: { tls }, http: { tls } })

    const works = async (client) => {
      const grpc = (await site.connect({ tls: client })).getOverview({})
      const http = fetch(`${client ? "https" : "http"}://${site.http}/healthz`, { tls: client }).then(
        ({ ok }) => ok || Promise.reject(new Error("not ok")),
      )
      return (await Promise.allSettled([grpc, http])).map(({ status }) => status === "fulfilled")
    }
    expect(await works({ ca, ...ours })).toEqual([true, true])
    expect(await works({ ca })).toEqual([mode === "TLS", mode === "TLS"])
    expect(await works({ ca, ...stranger.client })).toEqual([mode === "TLS", mode === "TLS"])
    expect(await works({ ca: stranger.ca, ...ours })).toEqual([false, false])
    expect(await works({ ca, ...ours, serverName: "localhost" })).toEqual([true, true])
    expect(await works({ ca, ...ours, serverName: "another.example" })).toEqual([false, false])
    expect(await works(undefined)).toEqual([false, false])
  })
})
