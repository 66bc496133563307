import { beforeAll, describe, expect, test } from "bun:test"
import { once } from "node:events"
import { connect } from "node:net"
import { createServer } from "node:tls"
import { Effect, Layer, Tracer } from "effect"
import { CallbackTransport } from "../../services/task/src/callback/callback-transport.ts"
import { channelsLayer } from "../../services/task/src/callback/channels.ts"
import { probeChannels } from "../../services/task/src/callback/probe.ts"
import { parseSettings } from "../../services/task/src/config/load.ts"
import { Settings } from "../../services/task/src/config/settings.ts"
import {
  createRequest,
  describeMq,
  describeWith,
  eventually,
  found,
  freePort,
  makeCertificates,
  sharedPulsar,
  testScope,
} from "../support/index.ts"
import { failing, makeOwner } from "./owner.ts"
import { describeChannels, directChannels, directSender, messageFor, startSite } from "./site.ts"

const token = "owner-token-0123456789"

const settingsOf = (task: object) =>
  parseSettings(
    JSON.stringify({
      nl: { task: { "external-systems": { ACS: { driver: "http", url: "http://127.0.0.1" } }, ...task } },
    }),
    ".",
  )
const problemsOf = async (task: object) =>
  (await Effect.runPromise(Effect.flatMap(settingsOf(task), probeChannels))).map(({ problem }) => problem)

const finishOf = ({ name }) => messageFor({ ...createRequest({ ownerService: name }), id: "7" }, "FINISH")

for (const channel of directChannels) {
  describe(`${channel}: the link to an owner`, () => {
    test("a missing or wrong token is refused, and books nothing", async () => {
      await using scope = testScope()
      const owner = await scope.use(makeOwner({ token }))
      await owner.start()
      for (const shown of [undefined, `${token}x`]) {
        const send = await directSender(scope, channel, { ...owner.settings, token: shown })
        const failure = await send(finishOf(owner))
        expect(failure).toMatchObject({ kind: "refused", message: expect.stringContaining("UNAUTHENTICATED") })
      }
      expect(await owner.booked()).toEqual([])
    })

    test("an error that quotes the token is kept without it", async () => {
      await using scope = testScope()
      const owner = await scope.use(makeOwner({ token }))
      await owner.start()
      owner.finished.always(failing(`Invalid access token: ${token}`))
      const send = await directSender(scope, channel, { ...owner.settings, token })
      expect((await send(finishOf(owner))).message).toEndWith("Invalid access token: …")
    })

    test("an owner that is down is unsent, and the probe says so until it is up", async () => {
      await using scope = testScope()
      const owner = await scope.use(makeOwner())
      const send = await directSender(scope, channel, owner.settings)
      expect((await send(finishOf(owner))).kind).toBe("unsent")
      const site = { "callback-type": channel, owners: { [owner.name]: owner.settings } }
      expect(await problemsOf(site)).toEqual([expect.stringContaining("Start the owner")])
      await owner.start()
      expect(await problemsOf(site)).toEqual([undefined])
      expect(owner.finished.requests).toEqual([])
    })
  })

  describeWith(["openssl"], `${channel}: TLS`, () => {
    test("a callback crosses mutual TLS with a token, and no weaker link", async () => {
      await using scope = testScope()
      const [{ ca, server, client }, stranger] = [await makeCertificates(), await makeCertificates()]
      const tls = { ca, ...client, "server-name": "localhost" }
      const site = await scope.use(startSite(channel, { ownerDown: true }))
      const { owner, nlTask } = site
      const address = { ...owner.settings, url: owner.settings.url.replace("http:", "https:"), token }
      await owner.start({ token, tls: { ...server, clientCa: ca } })

      const named = { serverName: "localhost" }
      for (const weaker of [
        { ca, ...named },
        { ca, ...stranger.client, ...named },
        { ca: stranger.ca, ...client, ...named },
        { ca, ...client, serverName: "another.test" },
      ]) {
        const send = await directSender(scope, channel, { ...address, tls: weaker })
        expect(await send(finishOf(owner))).toMatchObject({ _tag: "CallFailure" })
      }
      expect(await owner.booked()).toEqual([])

      nlTask.configure({ owners: { [owner.name]: { ...address, tls } } })
      await nlTask.restart()
      await nlTask.reaches(await site.finished(), "FINISHED")
    })
  })
}

test("tls beside a plain URL stops the start, rather than being ignored", async () => {
  const tls = { ca: "-----BEGIN CERTIFICATE-----" }
  const feign = { "callback-type": "feign", owners: { LMS: { url: "http://127.0.0.1/x", tls } } }
  const { failure } = await Effect.runPromise(Effect.result(settingsOf(feign)))
  expect(failure.message).toContain("nl.task.owners.LMS: has tls, so its url must start with https://")
  const mq = { "callback-type": "mq", pulsar: { url: "pulsar://127.0.0.1:6650", tls }, owners: { LMS: {} } }
  expect(await problemsOf(mq)).toEqual([expect.stringContaining("pulsar+ssl://")])
})

describeWith(["pulsar", "openssl"], "mq: the link to the broker", () => {
  let broker
  beforeAll(async () => void (broker = new URL(await sharedPulsar())))
  const problemWith = async (pulsar) => (await problemsOf({ "callback-type": "mq", pulsar, owners: { PROBED: {} } }))[0]

  test("the probe names a broker that is down", async () => {
    const url = `pulsar://127.0.0.1:${await freePort()}`
    expect(await problemWith({ url })).toMatch(new RegExp(`${url}.*Start the broker`))
    expect(await problemWith({ url: broker.href })).toBeUndefined()
  })

  test("pulsar+ssl checks the CA and the host name, and shows the client's certificate", async () => {
    const [{ ca, server, client }, stranger] = [await makeCertificates(), await makeCertificates()]
    // The test broker has no TLS port, so this stands before it.
    const front = createServer({ ...server, ca, requestCert: true }, (outer) => {
      const inner = connect(Number(broker.port), broker.hostname)
      for (const [from, to] of [
        [outer, inner],
        [inner, outer],
      ])
        from.on("error", () => to.destroy()).pipe(to)
    })
    await once(front.listen(0, "127.0.0.1"), "listening")
    const at = (host: string) => `pulsar+ssl://${host}:${front.address().port}`
    const problems = await Promise.all([
      problemWith({ url: at("localhost"), tls: { ca } }),
      problemWith({ url: at("localhost"), tls: { ca: stranger.ca, ...client } }),
      problemWith({ url: at("127.0.0.1"), tls: { ca, ...client } }),
    ])
    expect(problems).toEqual(Array(3).fill(expect.stringContaining("cannot be used")))
    expect(await problemWith({ url: at("localhost"), tls: { ca, ...client } })).toBeUndefined()
    front.close()
  })
})

describeChannels("the link", [], (channel) => {
  test("traceparent reaches the handler", async () => {
    await using site = await startSite(channel)
    const { owner, mq, nlTask } = site
    // The task waits, and the one message that its owner hears of is the one sent here.
    await nlTask.stop()
    nlTask.configure({ "callback-type": "grpc", owners: { [owner.name]: { target: `127.0.0.1:${await freePort()}` } } })
    await nlTask.start()
    const task = await site.finished()

    const settings = settingsOf({
      "callback-type": channel,
      pulsar: mq?.pulsar,
      owners: { [owner.name]: owner.settings },
    })
    const parent = Tracer.externalSpan({ traceId: "4bf92f3577b34da6a3ce929d0e0e4736", spanId: "00f067aa0ba902b7" })
    await Effect.runPromise(
      CallbackTransport.use((channels) => channels.get(owner.name).deliver(messageFor(task, "FINISH"))).pipe(
        Effect.withSpan("callback", { parent }),
        Effect.provide(Layer.provide(channelsLayer, Layer.effect(Settings, settings))),
      ),
    )
    expect((await found(() => owner.finished.requests[0])).traceparent).toStartWith(`00-${parent.traceId}-`)
  })
})

describeMq("mq: the link to nl-task", () => {
  test("a consumer with the wrong token keeps its messages for one with the right token", async () => {
    await using site = await startSite("mq", { ownerDown: true, settings: { timing: { republish: "1h" } } })
    const { owner, mq, nlTask } = site
    const task = await site.finished()
    await eventually(async () =>
      JSON.stringify(await nlTask.call("ListTaskEvents", { taskId: task.id })).includes("PUBLISHED"),
    )
    nlTask.configure({ tokens: { [owner.name]: { token, role: "owner" } } })
    await nlTask.restart()

    const showing = (shown: string) => ({ mq: { ...mq, taskService: { ...mq.taskService, token: shown } } })
    await owner.start(showing(`${token}x`))
    await eventually(() => owner.warnings.some((warning) => warning.includes("will be tried again")))
    await owner.stop()
    expect(await owner.booked()).toEqual([])
    await owner.start(showing(token))
    await eventually(async () => {
      const reply = await nlTask.call("GetTask", { taskId: task.id }, { token })
      expect(reply.task.status).toBe("TASK_STATUS_FINISHED")
    })
  })
})
