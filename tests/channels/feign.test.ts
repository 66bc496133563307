import { beforeAll, describe, expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { RpcError } from "@nl-task/grpc"
import { eventually, Script, startFakeSite, suiteScope } from "../support/index.ts"

const ok = (data?: unknown) => Response.json({ code: 0, msg: "", data })

describe("feign: an owner that is not ours", () => {
  const scope = suiteScope()
  const replies = new Script<Record<string, unknown>, Response>()
  let site

  beforeAll(async () => {
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: async (request) => (await replies.answer(await request.json())) ?? ok(true),
    })
    await scope.use({ [Symbol.asyncDispose]: () => server.stop(true) })
    const owners = { LMS: { url: `${server.url}handle`, timeout: "1m" } }
    site = await scope.use(startFakeSite({ "callback-type": "feign", owners, timing: { "reply-wait": "1m" } }))
  })

  const issued = async () => site.reaches(await site.create(), "ISSUED")

  test("the body has the fields that the manual shows, and none is null", async () => {
    const page = await Bun.file(`${import.meta.dir}/../../docs/channels.md`).text()
    const shown = JSON.parse(/```json\n(.*?)```/s.exec(page)[1])
    const task = await issued()
    await site.feedback(task, "FINISHED")
    const typesOf = (body) => Object.entries(body).map(([key, value]) => [key, value?.constructor])
    expect(typesOf(replies.requests.at(-1))).toEqual(typesOf(shown))
    expect(replies.requests.at(-1)).toMatchObject({
      taskId: task.id,
      eventType: "FINISH",
      eventId: `${task.id}:FINISH`,
    })
  })

  test.each([
    ["a failure code", () => Response.json({ code: 1_002_003, msg: "库存不足" }), "code 1002003: 库存不足"],
    ["HTML", () => new Response("<html>Please log in</html>"), "Please log in"],
    ["an empty body", () => new Response(), "an empty body"],
    ["JSON without a code", () => Response.json({ success: true }), "success"],
    ["a code that is text", () => Response.json({ code: "0" }), '{"code":"0"}'],
    ["code 0 under HTTP 500", () => Response.json({ code: 0 }, { status: 500 }), "HTTP 500"],
    ["a redirect", () => Response.redirect("/elsewhere", 307), "HTTP 307"],
    ["NUL and half a pair", () => new Response('{"code":1,"msg":"a\\u0000b\\ud83d"}'), "a\uFFFDb\uFFFD"],
    ["a reply past the limit", () => ok("x".repeat(limits.replyBytes)), "larger than"],
  ])("%s is a failure, and the callback comes again", async (_, reply, said) => {
    const task = await issued()
    replies.always(reply)
    const error = await site.feedback(task, "FINISHED").catch((thrown) => thrown)
    expect(error.reason).toBe("CALLBACK_FAILED")
    expect(await site.get(task)).toMatchObject({
      status: "TASK_STATUS_FINISHED_CALLBACK_PENDING",
      callbackStatus: "CALLBACK_STATUS_FAILED",
      lastError: expect.stringContaining(said),
    })
    replies.always()
    await site.reaches(task, "FINISHED")
  })

  test.each(['{"code":0}', '\uFEFF{"code":0,"msg":null,"data":null,"traceId":"x"}\r\n'])(
    "%j confirms",
    async (body) => {
      const task = await issued()
      replies.next(new Response(body))
      expect((await site.feedback(task, "FINISHED")).task.status).toBe("TASK_STATUS_FINISHED")
    },
  )

  test.each([
    [{ decision: "ALLOW", pointCode: null }, "ALLOW"],
    [{ decision: "REDIRECT", pointCode: "B1" }, "REDIRECT"],
    [{ decision: "REDIRECT" }, "WAIT"],
    [{ decision: "REDIRECT", pointCode: "B\0" }, "WAIT"],
    [true, "WAIT"],
  ])("enter answered %j gives %s", async (data, decision) => {
    const task = await issued()
    replies.next(ok(data))
    const action = { taskId: task.id, type: "ACTION_TYPE_APPLY_ENTER", externalEventId: "e" }
    expect((await site.call("ReportAction", action)).decision).toBe(`ACTION_DECISION_${decision}`)
  })

  test("an owner that has not implemented picked has nothing to do for it, on feign and on grpc", async () => {
    const pick = async () => {
      const task = await issued()
      await site.call("ReportAction", { taskId: task.id, type: "ACTION_TYPE_PICKED", externalEventId: "p" })
      const types = async () => (await site.call("ListTaskEvents", { taskId: task.id })).events.map(({ type }) => type)
      await eventually(async () => (await types()).includes("PICKED_RELAYED"))
      expect(await types()).not.toContain("RELAY_FAILED")
    }
    replies.always(() => Response.json({ code: 501, msg: "Not implemented" }))
    await pick()
    site.owner.picked.always(new RpcError({ code: "UNIMPLEMENTED", reason: undefined, message: "No such method" }))
    site.configure({ "callback-type": "grpc" })
    await site.restart()
    await pick()
    expect(site.owner.picked.requests).toHaveLength(1)
  })
})
