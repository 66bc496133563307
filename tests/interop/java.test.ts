import { beforeAll, describe, expect, test } from "bun:test"
import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { limits } from "@nl-task/contracts"
import { describeWith, freePort, freshPostgres, sharedPulsar, startRedis, suiteScope } from "../support/index.ts"
import { commands } from "./commands.ts"
import { fiveStepsSuite, type MqExample } from "./five-steps-suite.ts"
import { movesSuite } from "./moves-suite.ts"
import { type Deliver, inboxSuite, overGrpc, ownerSuite } from "./owner-suite.ts"
import { build, buildTimeoutMs, serve } from "./shell.ts"
import { openBooks, ownerName, startSite, tokens } from "./site.ts"

const reports = join(import.meta.dir, "java/target/surefire-reports")

/** These JVMs live for seconds, so the optimising compiler would only take the cores from the rest. */
const shortLived = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

const jdbcUrlOf = (url: string) => {
  const { host, pathname, username, password } = new URL(url)
  return `jdbc:postgresql://${host}${pathname}?user=${username}&password=${password}`
}

describeWith(["java", "mvn", "postgres", "pulsar", "own-redis"], "Java", () => {
  const scope = suiteScope()
  const example = {} as MqExample
  let target: string
  let url: string

  beforeAll(async () => {
    const database = (await scope.use(freshPostgres())).url
    const env = { SPRING_DATASOURCE_URL: jdbcUrlOf(database), JDK_JAVA_OPTIONS: shortLived }
    rmSync(reports, { recursive: true, force: true })
    const [pulsar] = await Promise.all([sharedPulsar(), build(commands.java.build, env)])

    const [grpcPort, httpPort] = [await freePort(), await freePort()]
    target = `127.0.0.1:${grpcPort}`
    url = `http://127.0.0.1:${httpPort}/rpc-api/task-callback/handle`
    example.pulsar = pulsar
    example.redis = await scope.use(startRedis())
    example.books = await openBooks(scope, database)
    example.site = await startSite(scope, { target })
    const settings = {
      NL_OWNER_NAME: ownerName,
      NL_OWNER_TOKEN: tokens.callback,
      NL_OWNER_GRPC_PORT: String(grpcPort),
      SERVER_PORT: String(httpPort),
      NL_OWNER_PULSAR_URL: pulsar,
      NL_OWNER_TASKSERVICE_TARGET: example.site.grpc,
      NL_OWNER_TASKSERVICE_TOKEN: tokens.owner,
      SPRING_DATA_REDIS_URL: example.redis.url,
    }
    example.owner = await serve(scope, commands.java.owner, { ...env, ...settings }, /Started OwnerApplication/)
  }, buildTimeoutMs)

  test.each(["callback.CallbackRouterTest", "channel.TokenTest"])("the build has run %s", (name) => {
    const report = readFileSync(join(reports, `com.example.owner.${name}.txt`), "utf8")
    expect(report).toMatch(/Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0/)
  })

  describe("on grpc", () => {
    ownerSuite(example)
    inboxSuite(
      example,
      overGrpc(() => target),
    )
  })

  movesSuite(example, commands.java.moves, { JDK_JAVA_OPTIONS: shortLived })

  describe("on feign", () => {
    beforeAll(() => example.site.rewire({ "callback-type": "feign", url }))

    const send = (method: string, token?: string, body?: string) =>
      fetch(url, {
        method,
        body,
        headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      })

    const overFeign: Deliver = async (callback, token) => {
      const body = JSON.stringify({ ...callback, eventType: callback.eventType.replace("EVENT_TYPE_", "") })
      const { code, msg } = await (await send("POST", token, body)).json()
      if (code !== 0) throw new Error(msg)
    }

    ownerSuite(example)
    inboxSuite(example, overFeign)

    test.each([
      ["no JSON", "{", 400, "MALFORMED_REQUEST"],
      ["no object", "[]", 400, "MALFORMED_REQUEST"],
      ["an id that is no number", '{"taskId":"七"}', 400, "MALFORMED_REQUEST"],
      ["an unknown event type", '{"eventType":"DONE"}', 400, "INVALID_FIELD"],
      ["another owner's callback", '{"eventType":"PICKED","ownerService":"WMS"}', 400, "UNKNOWN_OWNER"],
      ["a body past the limit", " ".repeat(limits.messageBytes + 1), 413, "MESSAGE_TOO_LARGE"],
    ])("refuses %s", async (_, body, status, reason) => {
      const response = await send("POST", tokens.callback, body)
      expect(response.status).toBe(status)
      expect(await response.json()).toEqual({ code: status, msg: expect.stringContaining(reason), data: null })
    })

    test("nl-task's probe learns whether its token is right", async () => {
      expect((await send("OPTIONS", tokens.callback)).status).toBe(200)
      expect((await send("OPTIONS", tokens.owner)).status).toBe(401)
    })
  })

  describe("on mq", () => {
    beforeAll(() => example.site.rewire({ "callback-type": "mq", target }, { pulsar: { url: example.pulsar } }))

    ownerSuite(example)
    fiveStepsSuite(example)
  })
})
