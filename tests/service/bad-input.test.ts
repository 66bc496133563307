import { beforeAll, describe, expect, test } from "bun:test"
import { CreateTaskRequest, limits, TransportTaskServiceService } from "@nl-task/contracts"
import { connect } from "@nl-task/grpc"
import { Effect } from "effect"
import { createRequest, type FakeSite, startFakeSite, suiteScope } from "../support/index.ts"
import { audit, failure } from "./stores.ts"

const scope = suiteScope()
let site: FakeSite
beforeAll(
  async () => void (site = await scope.use(startFakeSite({ owners: { LMS: { handlers: ["LMS_TWO_IN_TASK"] } } }))),
)

const nested = (depth: number): object => (depth === 1 ? { leaf: 1 } : { inner: nested(depth - 1) })
const everything = async () => JSON.stringify((await site.call("ListTasks", { pageSize: 1000 })).tasks)
const postBytes = (body: BodyInit) =>
  fetch(`${site.url}/nl.task.v1.TransportTaskService/CreateTask`, { method: "POST", body })

describe("a bad create request names its field and changes nothing", () => {
  const required = [
    "ownerService",
    "bizType",
    "bizId",
    "handlerCode",
    "externalSystem",
    "startPointCode",
    "endPointCode",
    "vehicleCode",
  ]
  const snake = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)
  test.each([
    ...required.map((field) => [{ [field]: "" }, "INVALID_FIELD", snake(field), "is required"]),
    [{ bizId: " " }, "INVALID_FIELD", "biz_id", "is required"],
    [{ bizId: "长".repeat(201) }, "INVALID_FIELD", "biz_id", "longer than 200"],
    [{ requestId: "a\0" }, "INVALID_FIELD", "request_id", "NUL"],
    [{ ownerService: "lms" }, "UNKNOWN_OWNER", "owner_service", "one of: LMS"],
    [{ ownerService: "constructor" }, "UNKNOWN_OWNER", "owner_service", "one of: LMS"],
    [{ externalSystem: "AGV" }, "UNKNOWN_SYSTEM", "external_system", "one of: ACS"],
    [{ handlerCode: "OTHER" }, "UNKNOWN_HANDLER", "handler_code", "one of: LMS_TWO_IN_TASK"],
    [{ requestPayload: { text: "x".repeat(limits.payloadBytes) } }, "INVALID_FIELD", "request_payload", "larger than"],
    [{ dispatchPayload: nested(limits.payloadDepth + 1) }, "INVALID_FIELD", "dispatch_payload", "nested deeper"],
    [{ requestPayload: { ids: [2 ** 53] } }, "INVALID_FIELD", "request_payload", "send it as a string"],
    [{ requestPayload: { ratio: NaN } }, "INVALID_FIELD", "request_payload", "send it as a string"],
    [{ predecessorId: "9007199254740993" }, "INVALID_FIELD", "predecessor_id", "not an id"],
    [{ predecessorId: "5" }, "TASK_NOT_FOUND", "predecessor_id", "no task 5"],
  ])("%#", async (overrides, reason, field, words) => {
    const before = await everything()
    const error = await failure(site.rpc.createTask(createRequest(overrides)))
    expect(error).toMatchObject({ reason, violations: [{ field }] })
    expect(error.message).toContain(field)
    expect(error.message).toContain(words)
    expect(await everything()).toBe(before)
  })
})

test("input at each limit is taken whole", async () => {
  const overrides = {
    bizId: "🚚".repeat(200),
    requestPayload: nested(limits.payloadDepth),
    dispatchPayload: { id: 2 ** 53 - 1, text: "x".repeat(limits.payloadBytes - 40) },
  }
  const { task } = await site.rpc.createTask(createRequest({ ...overrides, held: true }))
  expect((await site.rpc.getTask({ taskId: task.id })).task).toMatchObject(overrides)
})

test("a payload key named __proto__ is kept as any other", async () => {
  const payload = '{"__proto__":{"admin":true}}'
  const body = JSON.stringify(createRequest({ held: true })).replace(
    '"requestPayload":{}',
    `"requestPayload":${payload}`,
  )
  expect(await (await postBytes(body)).text()).toContain(`"requestPayload":${payload}`)
})

test("an unknown task, a missing name and an illegal transition are told apart", async () => {
  expect(await failure(site.rpc.getTask({ taskId: "1" }))).toMatchObject({
    code: "NOT_FOUND",
    reason: "TASK_NOT_FOUND",
  })
  expect((await failure(site.rpc.cancelTask({ taskNo: "T1" }))).message).toContain("task_no T1")
  expect(await failure(site.rpc.issueTask({}))).toMatchObject({
    code: "INVALID_ARGUMENT",
    violations: [{ field: "task_id" }],
  })
  const [held, other] = [await site.create({ held: true }), await site.create({ held: true })]
  expect(await failure(site.rpc.getTask({ taskId: held.id, taskNo: other.taskNo }))).toMatchObject({
    violations: [{ field: "task_no" }],
  })

  const illegal = await failure(site.feedback(held, "FINISHED"))
  expect(illegal).toMatchObject({ status: 400, reason: "ILLEGAL_TRANSITION" })
  expect(illegal.message).toContain("is CREATED")
  expect((await failure(site.rpc.reportFeedback({ taskId: held.id, externalEventId: "e" }))).message).toContain(
    "type must be one of",
  )
  expect(await failure(site.rpc.forceFinishTask({ taskId: held.id, actor: audit.actor }))).toMatchObject({
    violations: [{ field: "reason" }],
  })
  expect(await failure(site.rpc.forceFinishTask({ taskId: held.id, reason: audit.reason }))).toMatchObject({
    violations: [{ field: "actor" }],
  })
  expect(await failure(site.rpc.listTasks({ pageToken: "x" }))).toMatchObject({ violations: [{ field: "page_token" }] })
  expect((await site.call("ListTaskEvents", { taskId: held.id })).events).toHaveLength(1)
})

test("a batch past its limit, or with bad items, is refused by item", async () => {
  const requests = Array.from({ length: limits.batchSize + 1 }, () => createRequest({ bizId: "" }))
  expect((await failure(site.rpc.batchCreateTasks({ requests }))).message).toContain("1 to 1000")
  expect((await failure(site.rpc.batchCreateTasks({ requests: requests.slice(1) }))).message).toMatch(
    /^requests\[0\].biz_id is required.*992 more$/,
  )
})

test("a message past the limit is refused on both interfaces", async () => {
  const request = createRequest({ requestPayload: { text: "x".repeat(limits.messageBytes) } })
  expect(await failure(site.rpc.createTask(request))).toMatchObject({ code: "RESOURCE_EXHAUSTED" })
  expect(await failure(site.call("CreateTask", request))).toMatchObject({ status: 413, reason: "MESSAGE_TOO_LARGE" })
})

describe("JSON is read strictly", () => {
  test.each([
    ["a misspelt field", '{"ownerServce":"LMS"}', "ownerServce"],
    ["a field in the wrong letter case", '{"OwnerService":"LMS"}', "OwnerService"],
    ["a value of the wrong type", '{"bizId":1000001}', "biz_id"],
    ["an unknown enum value", '{"startAfter":"finished"}', "StartAfter"],
    ["broken syntax", '{"bizId":', "not JSON"],
    ["a list", "[]", "CreateTaskRequest"],
    ["nesting without end", `{"requestPayload":${'{"a":'.repeat(100_000)}1${"}".repeat(100_001)}`, ""],
    ["GBK", Buffer.from('{"bizId":"\xcd\xd0"}', "latin1"), "UTF-8"],
    ["UTF-16", Buffer.from("\ufeff{}", "utf16le"), "UTF-8"],
  ])("%s", async (_, body, words) => {
    const response = await postBytes(body)
    expect(response.status).toBe(400)
    const { message, details } = await response.json()
    expect(details[0].reason).toBe("MALFORMED_REQUEST")
    expect(message).toContain(words)
  })

  test("a BOM, CRLF and the proto file's own field names give the same task", async () => {
    const request = createRequest({ bizType: "入库", held: true })
    const { task } = await site.call("CreateTask", request)
    const saved = `\ufeff${JSON.stringify(request, null, 2).replace("bizType", "biz_type").replaceAll("\n", "\r\n")}\r\n`
    expect(await (await postBytes(saved)).json()).toMatchObject({ replayed: true, task: { id: task.id } })
  })
})

test("bytes that are no message get INVALID_ARGUMENT", async () => {
  const raw = { ...TransportTaskServiceService.createTask, requestSerialize: (bytes: Buffer) => bytes }
  const client = await scope.run(connect({ raw }, { target: site.grpc }))
  const cut = Buffer.from(CreateTaskRequest.encode(CreateTaskRequest.fromPartial(createRequest())).finish()).subarray(
    0,
    20,
  )
  expect(await Effect.runPromise(Effect.flip(client.raw(cut)))).toMatchObject({
    code: "INVALID_ARGUMENT",
    reason: "MALFORMED_REQUEST",
  })
})

describe("feedback is never lost over its payload", () => {
  test.each([
    ["too large", { text: "x".repeat(limits.payloadBytes) }],
    ["too deep to pass on", nested(25)],
    ["too deep to decode", nested(200)],
  ])("%s", async (_, payload) => {
    for (const send of [
      (request) => site.call("ReportFeedback", request),
      (request) => site.rpc.reportFeedback(request),
    ]) {
      const { id } = await site.reaches(await site.create(), "ISSUED")
      const { task } = await send({ taskId: id, externalEventId: "e1", type: "FEEDBACK_TYPE_FINISHED", payload })
      expect(task).toMatchObject({ status: "TASK_STATUS_FINISHED", resultPayload: { dropped: expect.any(String) } })
    }
  })

  test("half of a character is replaced, and the rest is kept", async () => {
    const task = await site.reaches(await site.create(), "ISSUED")
    const payload = { "a\ud800": ["\udc00\\\ud83d", "😀 \\ud800"] }
    const { resultPayload } = (await site.feedback(task, "FINISHED", { payload })).task
    expect(resultPayload).toEqual({ "a\ufffd": ["\ufffd\\\ufffd", "😀 \\ud800"] })
  })

  test("no object at all", async () => {
    for (const payload of ["done", [1]]) {
      const task = await site.reaches(await site.create(), "ISSUED")
      expect((await site.feedback(task, "FINISHED", { payload })).task.status).toBe("TASK_STATUS_FINISHED")
    }
  })
})

test("a history is bounded, and still gets the outcome", async () => {
  const task = await site.reaches(await site.create(), "ISSUED")
  await Promise.all(Array.from({ length: limits.eventsPerTask + 100 }, () => site.feedback(task, "EXECUTING")))
  await site.feedback(task, "FINISHED")
  const { nextPageToken: pageToken } = await site.call("ListTaskEvents", {
    taskId: task.id,
    pageSize: limits.eventsPerTask,
  })
  const { events } = await site.call("ListTaskEvents", { taskId: task.id, pageToken })
  expect(events.map(({ status }) => status)).toEqual(["TASK_STATUS_FINISHED_CALLBACK_PENDING", "TASK_STATUS_FINISHED"])
})
