import { expect, test } from "bun:test"
import { createServer } from "node:http2"
import { connect } from "node:net"
import { gzipSync } from "node:zlib"
import { limits } from "@nl-task/contracts"
import { portOf } from "../chaos/link.ts"
import { createRequest, eventually, freePort } from "../support/index.ts"
import { outcome, startCappedSite } from "./capped.ts"

const MiB = 1024 * 1024
const chunk = Buffer.alloc(65_536, " ")
const inflating = gzipSync(Buffer.alloc(600 * MiB, " "), { level: 1 })

/** Each is far more than the cap. A reply that never ended would look the same to its reader. */
const httpReplies = {
  endless: () => {
    let sent = 0
    return new Response(
      new ReadableStream({ pull: (stream) => (sent++ < 20_000 ? stream.enqueue(chunk) : stream.close()) }),
    )
  },
  compressed: () => new Response(inflating, { headers: { "content-encoding": "gzip" } }),
}

const createMany = async (site, count, overrides) => {
  const requests = Array.from({ length: count }, () => createRequest(overrides))
  return (await site.call("BatchCreateTasks", { requests })).results.map(({ task }) => task)
}

const slowRetries = { timing: { "back-off": "1m", "max-back-off": "1m" } }

test.each(Object.keys(httpReplies))(
  "an HTTP reply that is %s fails its call, from a fleet or an owner",
  async (kind) => {
    const peer = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: httpReplies[kind] })
    await using _ = { [Symbol.asyncDispose]: async () => void peer.stop(true) }
    const address = { url: peer.url.origin, timeout: "1m" }
    await using site = await startCappedSite({
      ...slowRetries,
      owners: { WMS: { ...address, "callback-type": "feign" } },
      "external-systems": { WCS: { ...address, driver: "http", query: "none" } },
    })
    const dispatched = await createMany(site, 32, { externalSystem: "WCS" })
    const cancelled = await createMany(site, 32, { ownerService: "WMS", held: true })
    await Promise.all(cancelled.map(({ id }) => outcome(site.call("CancelTask", { taskId: id }))))
    for (const task of [...dispatched, ...cancelled])
      await eventually(async () => expect((await site.get(task)).lastError).toContain("larger than"))
    expect(await site.get(dispatched[0])).toMatchObject({ status: "TASK_STATUS_FAILED", out: true })
  },
)

test("a gRPC reply past the limit fails its callback", async () => {
  const reply = Buffer.alloc(5 + 2 * limits.messageBytes)
  reply.writeUInt32BE(1024 * MiB, 1)
  const owner = createServer({ maxSessionMemory: 1024 }).on("stream", (stream) => {
    stream.on("error", () => {}).respond({ ":status": 200, "content-type": "application/grpc" })
    stream.write(reply)
  })
  const port = await freePort()
  owner.listen(port, "127.0.0.1")
  using _ = { [Symbol.dispose]: () => owner.close() }
  await using site = await startCappedSite({
    ...slowRetries,
    owners: { WMS: { target: `127.0.0.1:${port}`, timeout: "1m" } },
  })
  const tasks = await createMany(site, 32, { ownerService: "WMS", held: true })
  await Promise.all(tasks.map(({ id }) => outcome(site.call("CancelTask", { taskId: id }))))
  for (const task of tasks)
    await eventually(async () => expect((await site.get(task)).lastError).toContain("larger than"))
})

test("watchers that never read hold little, and delay nobody", async () => {
  await using site = await startCappedSite()
  const tasks = await createMany(site, 4, {})
  const message = "x".repeat(20_000)
  for (const task of tasks) {
    await site.reaches(task, "ISSUED")
    await Promise.all(
      Array.from({ length: 250 }, (_, n) => site.feedback(task, n % 2 ? "EXECUTING" : "FAILED", { message })),
    )
  }

  // Each starts at a cursor of its own, so that they share no page.
  const half = limits.watchers / 2
  const sockets = Array.from({ length: half }, (_, cursor) => {
    const body = JSON.stringify({ cursor: String(cursor) })
    const socket = connect(portOf(site.http), "127.0.0.1")
      .on("error", () => {})
      .pause()
    const head = `POST /nl.task.v1.TransportTaskService/WatchTasks HTTP/1.1\r\nhost: ${site.http}\r\ncontent-length: ${body.length}`
    socket.write(`${head}\r\n\r\n${body}`)
    return socket
  })
  using _ = { [Symbol.dispose]: () => sockets.forEach((socket) => socket.destroy()) }
  const stalled = Array.from({ length: half - 1 }, (_, n) =>
    site.rpc.watchTasks({ cursor: String(half + n) })[Symbol.asyncIterator](),
  )
  await Promise.all(stalled.map((watch) => watch.next()))

  const last = await site.create()
  for await (const { task } of (await site.connect()).watchTasks({ cursor: "0" })) if (task?.id === last.id) break
})
