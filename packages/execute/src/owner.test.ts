import { describe, expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { Context, Data, Effect, References } from "effect"
import { serveOwner, startOwner } from "./index.ts"

const token = "owner-token-0123456789"
const nothing = () => {}
const handler = { code: "H", finished: nothing, cancelled: nothing }
const base = { name: "LMS", db: null, handlers: [handler], log: nothing }
const finish = { taskId: "7", eventId: "7:FINISH", eventType: "FINISH", ownerService: "LMS", handlerCode: "H" }

const start = async (options = {}) => {
  const owner = await startOwner({ ...base, feign: { listen: "127.0.0.1:0" }, ...options })
  const send = (init) => fetch(`http://${owner.feign}/any/path`, { method: "POST", ...init })
  const post = async (body, headers = {}) => (await send({ body: JSON.stringify(body), headers })).json()
  return { ...owner, send, post, [Symbol.asyncDispose]: owner.close }
}

describe("the start", () => {
  test.each([
    [{ handlers: [handler, handler] }, "handlers: two have the code H"],
    [{ handlers: [] }, "handlers: at least one"],
    [{ handlers: [{ code: "H", finished: nothing }] }, "H needs code, finished and cancelled"],
    [{ db: undefined }, "db: give a Kysely instance, or null"],
    [{ name: "" }, "name: "],
    [{ token: "" }, "token: needs 16"],
    [{ grpc: { listen: "0.0.0.0:0" } }, "grpc.listen: without a token, only a loopback"],
    [{ feign: { listen: "[::]:0" } }, "feign.listen: without a token, only a loopback"],
  ])("%j is refused", async (options, message) => {
    const error = await startOwner({ ...base, ...options }).catch((thrown) => thrown)
    expect(error).toMatchObject({ _tag: "StartError", message: expect.stringContaining(message) })
  })

  test("a port that is taken is named", async () => {
    await using first = await start()
    const error = await start({ feign: { listen: first.feign } }).catch((thrown) => thrown)
    expect(error.message).toContain(`feign on ${first.feign}`)
  })
})

describe("handlers", () => {
  test("one may be an Effect, with services and errors of its own", async () => {
    class Shelves extends Context.Service<Shelves, Array<string>>()("Shelves") {}
    class ShelfLocked extends Data.TaggedError("ShelfLocked") {}
    const finished = ({ bizId }) =>
      Effect.flatMap(Shelves, (shelves) => (bizId ? Effect.sync(() => void shelves.push(bizId)) : new ShelfLocked()))
    const shelves: Array<string> = []
    const replies = await Effect.gen(function* () {
      const owner = yield* serveOwner({ ...base, token, handlers: [{ ...handler, finished }] })
      const post = async (bizId: string) => {
        const init = {
          method: "POST",
          headers: { authorization: `Bearer ${token}` },
          body: JSON.stringify({ ...finish, bizId }),
        }
        return (await owner.fetch(new Request("http://lms.test/", init))).json()
      }
      return yield* Effect.promise(async () => [await post("B1"), await post("")])
    }).pipe(
      Effect.scoped,
      Effect.provideService(Shelves, shelves),
      Effect.provideService(References.MinimumLogLevel, "None"),
      Effect.runPromise,
    )
    expect(replies).toEqual([
      { code: 0, msg: "", data: true },
      { code: 409, msg: "HANDLER_FAILED: ShelfLocked", data: null },
    ])
    expect(shelves).toEqual(["B1"])
  })

  test("unless set, picked does nothing, and enter and leave allow", async () => {
    await using owner = await start()
    const answers = ["PICKED", "APPLY_ENTER", "APPLY_LEAVE"].map((eventType) => owner.post({ ...finish, eventType }))
    expect((await Promise.all(answers)).map(({ data }) => data)).toEqual([
      true,
      { decision: "ALLOW" },
      { decision: "ALLOW" },
    ])
  })

  test.each([
    ["enter", undefined],
    ["enter", true],
    ["enter", { redirect: "" }],
    ["leave", { redirect: "B1" }],
  ])("%s answering %j is a failure, never a yes", async (step, answer) => {
    await using owner = await start({ handlers: [{ ...handler, [step]: async () => answer }] })
    const { msg } = await owner.post({ ...finish, eventType: `APPLY_${step.toUpperCase()}` })
    expect(msg).toStartWith(`HANDLER_FAILED: ${step} must answer`)
  })
})

describe("the feign endpoint", () => {
  test.each([
    [{ taskId: "7.5" }, "INVALID_FIELD: task_id"],
    [{ taskId: "9007199254740993" }, "INVALID_FIELD: task_id"],
    [{ eventType: "DONE" }, "INVALID_FIELD: event_type"],
    [{ eventId: "7:CANCEL" }, "INVALID_FIELD: event_id"],
    [{ ownerService: "WMS" }, "UNKNOWN_OWNER"],
    [{ handlerCode: "constructor" }, "UNKNOWN_HANDLER"],
  ])("%j is refused", async (change, message) => {
    await using owner = await start()
    expect(await owner.post({ ...finish, ...change })).toMatchObject({
      code: 400,
      msg: expect.stringContaining(message),
    })
  })

  test("a body that is no callback, or too large, is refused, and the next one is served", async () => {
    await using owner = await start()
    const large = Buffer.alloc(limits.messageBytes + 1, " ")
    const statuses = []
    for (const body of [
      "<html>",
      "[]",
      Buffer.from([0xff]),
      large,
      new Blob([large]).stream().pipeThrough(new TransformStream()),
    ]) {
      statuses.push((await owner.send({ body })).status)
    }
    expect(statuses).toEqual([400, 400, 400, 413, 413])
    expect((await owner.send({ method: "GET" })).status).toBe(405)
    expect((await owner.post({ ...finish, taskId: 7, fieldOfALaterVersion: 1 })).code).toBe(0)
  })

  test("without a token, a web page cannot drive it", async () => {
    let runs = 0
    await using owner = await start({ handlers: [{ ...handler, finished: async () => runs++ }] })
    for (const headers of [
      { origin: "https://page.test" },
      { origin: "null" },
      { host: "page.test", origin: "http://page.test" },
    ]) {
      expect((await owner.post(finish, headers)).code).toBe(403)
    }
    expect(runs).toBe(0)
  })
})
