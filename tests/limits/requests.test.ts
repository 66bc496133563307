import { expect, test } from "bun:test"
import { connect } from "node:http2"
import { gzipSync } from "node:zlib"
import { BatchCreateTasksRequest, limits } from "@nl-task/contracts"
import { createRequest, eventually } from "../support/index.ts"
import { largestBatch, outcome, startCappedSite } from "./capped.ts"

const MiB = 1024 * 1024
const path = "/nl.task.v1.TransportTaskService/BatchCreateTasks"
const many = (count, make) => Promise.all(Array.from({ length: count }, make))

const framed = (message, isCompressed = false) => {
  const prefix = Buffer.from([Number(isCompressed), 0, 0, 0, 0])
  prefix.writeUInt32BE(message.length, 1)
  return Buffer.concat([prefix, message])
}

/** Sends bytes as they are, all on one connection, and gives each call's status. */
const sendFrames = async (site, frame, count) => {
  const session = connect(`http://${site.grpc}`, { maxSessionMemory: 4096 })
  const headers = {
    ":method": "POST",
    ":path": path,
    "content-type": "application/grpc",
    "grpc-encoding": frame[0] ? "gzip" : "identity",
  }
  const send = () =>
    new Promise((resolve, reject) => {
      const note = ({ "grpc-status": status }) => status && resolve(Number(status))
      session.request(headers).on("response", note).on("trailers", note).on("error", reject).resume().end(frame)
    })
  return many(count, send).finally(() => session.destroy())
}

/** The HTTP status, or "closed" if the service hung up while the body was still being sent. */
const post = (site, body) =>
  fetch(site.url + path, { method: "POST", body, keepalive: false }).then(
    (response) => response.text().then(() => response.status),
    () => "closed",
  )

const inChunks = (chunk, count) => {
  let sent = 0
  return new ReadableStream({ pull: (stream) => (sent++ < count ? stream.enqueue(chunk) : stream.close()) })
}

const [invalidArgument, resourceExhausted] = [3, 8]

test("bodies far past the limit are refused, however they are sent", async () => {
  await using site = await startCappedSite()
  const huge = Buffer.alloc(600 * MiB, " ")
  expect(await post(site, huge)).toBeOneOf([413, "closed"])
  const chunked = await many(50, () => post(site, inChunks(huge.subarray(0, 65_536), 10_000)))
  for (const status of chunked) expect(status).toBeOneOf([413, 429, "closed"])
  expect(await sendFrames(site, framed(huge.subarray(0, 64 * MiB)), 1)).toEqual([resourceExhausted])
  const inflating = framed(gzipSync(huge.subarray(0, 60 * MiB)), true)
  expect(new Set(await sendFrames(site, inflating, 300))).toEqual(new Set([resourceExhausted]))

  const batch = largestBatch({ held: true })
  await eventually(() => site.call("BatchCreateTasks", batch))
  expect(await post(site, inChunks(Buffer.from(JSON.stringify(batch)), 1))).toBe(200)
  const compressed = gzipSync(BatchCreateTasksRequest.encode(BatchCreateTasksRequest.fromPartial(batch)).finish())
  expect(await sendFrames(site, framed(compressed, true), 1)).toEqual([0])
})

test("of many requests at the limit at once some are served, the rest told to call again, and small ones get in", async () => {
  await using site = await startCappedSite()
  const batch = largestBatch({ held: true })
  const json = Buffer.from(JSON.stringify(batch))
  const frame = framed(BatchCreateTasksRequest.encode(BatchCreateTasksRequest.fromPartial(batch)).finish())
  const [byGrpc, small] = await Promise.all([sendFrames(site, frame, 150), many(20, () => outcome(site.create()))])
  expect(new Set(byGrpc).difference(new Set([resourceExhausted]))).toEqual(new Set([0]))
  expect(new Set(small)).toEqual(new Set(["OK"]))
  const byJson = new Set(await many(150, () => post(site, json)))
  expect(byJson.difference(new Set([429, "closed"]))).toEqual(new Set([200]))

  // All the room is free again.
  const roomFor = Math.floor(limits.largeRequestsBytes / frame.length) - 1
  await eventually(async () => expect(await sendFrames(site, frame, roomFor)).toEqual(Array(roomFor).fill(0)))
})

test("a message within the limit that holds millions of items is refused", async () => {
  await using site = await startCappedSite()
  const room = limits.messageBytes - 1000
  const emptyItems = Buffer.alloc(room, Buffer.from([0x0a, 0]))
  expect(await sendFrames(site, framed(emptyItems), 1)).toEqual([invalidArgument])
  expect(await post(site, `{"requests":[${"{},".repeat(room / 3)}{}]}`)).toBe(400)
  const zeros = { zeros: Array(room / 2).fill(0) }
  expect(await outcome(site.create({ requestPayload: zeros }))).toBe("MALFORMED_REQUEST")

  const task = await site.reaches(await site.create(), "ISSUED")
  const reply = await site.feedback(task, "FINISHED", { payload: zeros })
  expect(reply.task).toMatchObject({ status: "TASK_STATUS_FINISHED", resultPayload: { dropped: expect.any(String) } })
  await site.call("BatchCreateTasks", {
    requests: Array.from({ length: limits.batchSize }, () => createRequest({ held: true })),
  })
})
