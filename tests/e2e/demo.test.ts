import { beforeAll, describe, expect, test } from "bun:test"
import { join } from "node:path"
import { repositoryRoot, spawnChild, superviseUntilLine } from "@nl-task/servers"
import { Console, Effect } from "effect"
import { audit, readRecords } from "../../services/demo/src/audit.ts"
import { startSite } from "../../services/demo/src/site.ts"
import { storyPace, tellStory } from "../../services/demo/src/story.ts"
import * as support from "../support/index.ts"

const { describeWith, eventually, jsonClient, sharedPulsar, sharedRedis, suiteScope, testScope } = support

const program = (file, args, env) => ({
  name: file,
  command: [process.execPath, join(repositoryRoot, "services/demo/src", file), ...args],
  env: { NO_COLOR: "1", ...env },
})

const runToExit = async (options) => {
  const child = spawnChild(options)
  return { code: await Effect.runPromise(child.exited), output: child.tail() }
}

const freePorts = ["--grpc-port=0", "--http-port=0"]

const leaveUp = async (scope, args, env) => {
  const options = { ...program("start.ts", [...freePorts, ...args], env), end: "stop", stopSignal: "SIGINT" }
  const site = await scope.run(superviseUntilLine(options, (line) => line.startsWith("The site is up")))
  const [, url] = /^Console: (http:.*)\/$/m.exec(site.logs())
  return { ...site, url, ...jsonClient(url) }
}

const channels = {
  grpc: { needs: [], env: async () => ({}) },
  feign: { needs: [], env: async () => ({}) },
  mq: {
    needs: ["pulsar", "redis"],
    env: async () => ({ NL_TEST_PULSAR_URL: await sharedPulsar(), NL_TEST_REDIS_URL: await sharedRedis() }),
  },
}

for (const [channel, { needs, env }] of Object.entries(channels)) {
  describeWith(needs, `bun run demo on ${channel}`, () => {
    test("shows a finish, a cancel and a recovery, and ends with the books right", async () => {
      const { code, output } = await runToExit(program("main.ts", ["--callback-type", channel], await env()))
      expect(output).toContain("The books are right")
      expect(code).toBe(0)
      const [before, finish, cancel, recovery, after] = output.split(/^(?:\d\. |The books after)/m)
      expect(before).toMatch(/BOLT-M8 +0 +65 +0\n/)
      expect(finish).toMatch(/P001, IN_001 → A01_01_01.* FINISHED +confirmed/s)
      expect(cancel).toMatch(/CANCEL_PENDING_EXTERNAL.* CANCELLED +confirmed/s)
      expect(recovery).toMatch(/callback failed.*callback failed.* FINISHED +confirmed/s)
      expect(after).toMatch(/BOLT-M8 +40 +0 +25\n/)
      expect(output.includes("published")).toBe(channel === "mq")
    })
  })

  describeWith([...needs, "grpcurl", "curl"], `bun start on ${channel}`, () => {
    test("prints lines that work when pasted", async () => {
      await using scope = testScope()
      const site = await leaveUp(scope, ["--callback-type", channel, "--no-traffic"], await env())
      const [create, see, ...others] = site.logs().match(/^ {2}(grpcurl|curl) .*/gm)
      const paste = (line) => Bun.$`sh -c ${line}`.text()

      expect(JSON.parse(await paste(create)).task).toMatchObject({ bizId: "1000001", vehicleCode: "P001" })
      expect(others).toHaveLength(3)
      for (const line of others) expect(await paste(line)).not.toBe("")
      await eventually(async () => {
        const { tasks } = await site.call("ListTasks")
        expect(tasks.map(({ status }) => status)).toEqual(["TASK_STATUS_FINISHED", "TASK_STATUS_FINISHED"])
      })
      expect(await paste(see)).toContain('"TASK_STATUS_FINISHED"')
    })
  })
}

describe("bun start", () => {
  test("feeds its console with traffic and a fault, and takes its processes with it", async () => {
    await using scope = testScope()
    const site = await leaveUp(scope, [])
    expect(await (await fetch(site.url)).text()).toContain("<html")
    const some = (filter) =>
      eventually(async () => "tasks" in (await site.call("ListTasks", { filter })), { timeoutMs: 90_000 })
    await some({ statuses: ["TASK_STATUS_FINISHED"] })
    await some({ attention: true })

    const addresses = site.logs().match(/127\.0\.0\.1:\d+/g)
    await Effect.runPromise(site.stop)
    for (const address of addresses) await expect(fetch(`http://${address}`)).rejects.toThrow(/connect/i)
  })

  test("names a port that is taken, and the flag that chooses another", async () => {
    using taken = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } })
    const { code, output } = await runToExit(program("start.ts", ["--grpc-port=0", `--http-port=${taken.port}`]))
    expect(output).toMatch(new RegExp(`Port ${taken.port} is taken.*--http-port`))
    expect(code).toBe(1)
  })
})

describe("the demo's check of the books", () => {
  const scope = suiteScope()
  let failure
  let records

  beforeAll(async () => {
    const site = await scope.run(startSite({ callbackType: "grpc", ...storyPace }))
    // Someone has moved a pallet without telling the WMS.
    await scope.run(site.stock([{ pallet: "P900", sku: "NUT-M8", quantity: 5, point: "B09" }]))
    await scope.run(site.simulator.place({ P900: "B10" }))
    const silent = { ...console, log: () => {} }
    failure = await scope.run(Effect.flip(Effect.provideService(tellStory(site), Console.Console, silent)))
    await scope.run(site.simulator.place({ P900: "B09" }))
    records = await scope.run(readRecords(site))
  })

  test("fails the story when a pallet is not where it is booked", () => {
    expect(failure.message).toBe("The books are wrong:\n  WMS has P900 at B09, but it is B10")
    expect(audit(records)).toEqual([])
  })

  test.each([
    ["an open task", ({ tasks }) => (tasks[0].status = "TASK_STATUS_FAILED"), /is still TASK_STATUS_FAILED/],
    ["a double booking", ({ books }) => books.LMS.journal.push(books.LMS.journal[0]), /FINISH 2 times, not 1/],
    ["a missing booking", ({ books }) => books.WMS.journal.pop(), /0 times, not 1/],
    ["a booking of no task", ({ books }) => books.WMS.journal.push({ eventId: "7:CANCEL" }), /1 times, not 0/],
    ["a wrong order status", ({ books }) => (books.WMS.orders[0].status = "DONE"), /is DONE, not CANCELLED/],
    ["a point still kept", ({ books }) => books.LMS.allocations.push({ point: "A1", bizId: "1" }), /still keeps A1/],
    ["two pallets on a point", ({ ledger }) => (ledger.carriers.P7 = "A01_01_01"), /more than one pallet/],
    ["a wrong stock figure", ({ books }) => books.WMS.stock[0].shipped++, /26 of BOLT-M8 shipped, not 25/],
    ["a live order", ({ ledger }) => (ledger.orders[0].state = "live"), /still running/],
    ["an order sent twice", ({ ledger }) => ledger.orders[0].dispatches++, /2 times/],
    ["an empty pick", ({ ledger }) => ledger.emptyPicks.push({ carrier: "P7", point: "B7" }), /where it was not/],
    ["a system past its cap", ({ ledger }) => (ledger.peaks.systems.AGV = 9), /AGV was in 9 moves/],
    ["a point past its cap", ({ ledger }) => (ledger.peaks.points.TR_01 = 5), /TR_01 was in 5 moves/],
    ["a carrier in two moves", ({ ledger }) => (ledger.peaks.carriers.P001 = 2), /P001 was in 2 moves/],
  ])("finds %s", (_, spoil, finding) => {
    const spoilt = structuredClone(records)
    spoil(spoilt)
    expect(audit(spoilt).join("\n")).toMatch(finding)
  })
})
