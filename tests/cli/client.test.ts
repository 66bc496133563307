import { beforeAll, describe, expect, test } from "bun:test"
import { writeFileSync } from "node:fs"
import { userInfo } from "node:os"
import { join } from "node:path"
import { ListTasksResponse, TransportTaskServiceService } from "@nl-task/contracts"
import { implement, serveGrpc } from "@nl-task/grpc"
import { Effect } from "effect"
import { createRequest, type FakeSite, startFakeSite, suiteScope, testScope, unique } from "../support/index.ts"
import { main, run, runForJson, spawn, start } from "./command-line.ts"

const scope = suiteScope()
let site: FakeSite
beforeAll(async () => void (site = await scope.use(startFakeSite({ timing: { "reply-wait": "300ms" } }))))

const at = (more = {}) => ({ cwd: site.folder, env: { NL_TASK_ADDRESS: site.grpc }, ...more })
const cli = (...args: Array<string>) => run(args, at())
const json = (...args: Array<string>) => runForJson([...args, "--json"], at())
const fileWith = (name: string, text: string | Buffer) => (writeFileSync(join(site.folder, name), text), name)
const wave = (length: number, overrides: object) =>
  Array.from({ length }, () => createRequest({ held: true, ...overrides }))
const stored = async (bizType: string) => (await site.rpc.listTasks({ filter: { bizType } })).tasks

describe.concurrent("create", () => {
  test("every flag reaches its field, and a repeat gives the same task", async () => {
    const first = await site.create({ held: true })
    const flags = `--owner LMS --biz-type 入库 --biz-id 007 --handler H --system ACS --from IN --to A1 --carrier P7
      --request-id ${unique("R")} --task-type 7 --priority -3 --held --not-before 2099-01-02T08:00+08:00
      --request-payload {"lot":"批"} --dispatch-payload {"speed":2} --predecessor-id ${first.id}
      --start-after physical-finish`.split(/\s+/)
    const [{ task }] = await json("create", ...flags)
    expect(await site.get(task)).toMatchObject({
      bizType: "入库",
      bizId: "007",
      handlerCode: "H",
      externalTaskType: "7",
      priority: -3,
      held: true,
      startPointCode: "IN",
      endPointCode: "A1",
      vehicleCode: "P7",
      notBefore: "2099-01-02T00:00:00.000Z",
      requestPayload: { lot: "批" },
      dispatchPayload: { speed: 2 },
      predecessorId: first.id,
      startAfter: "START_AFTER_PHYSICAL_FINISH",
    })
    expect((await cli("create", ...flags)).stdout).toMatch(new RegExp(`${task.taskNo} +${task.id} .* existed already`))
  })

  test("a long file goes in batches, and a refusal says which task it was and what is stored", async () => {
    const bizType = unique("WAVE")
    const requests = wave(2100, { bizType })
    const broken = requests.with(2049, { ...requests[2049], ownerService: "NOBODY" })
    const refused = await cli("create", "--file", fileWith("broken.json", JSON.stringify(broken)), "--json")
    expect(refused.code).toBe(2)
    expect(refused.stderr).toContain("1000 of 2100 tasks")
    expect(refused.stderr).toContain("The first 2000 tasks of the file are stored")
    expect(refused.stderr).toContain("Task 2050 of the file: owner_service is NOBODY")

    const results = await runForJson(["create", "-f", "-", "--json"], at({ stdin: JSON.stringify({ requests }) }))
    expect(results.map(({ task }) => task.bizId)).toEqual(requests.map(({ bizId }) => bizId))
    expect(results.filter(({ replayed }) => replayed)).toHaveLength(2000)
    expect(await json("list", "--biz-type", bizType, "--all")).toHaveLength(2100)

    const script = `"$0" "$1" list --biz-type ${bizType} --all --json | head -n 1; exit \${PIPESTATUS[0]}`
    const piped = await spawn(["bash", "-c", script, process.execPath, main], at()).ended
    expect([piped.code, piped.stderr, piped.jsonLines().length]).toEqual([0, "", 1])
  })

  test("a closed pipe does not leave a file half created", async () => {
    const requests = wave(1001, {})
    const script = `"$0" "$1" create --file ${fileWith("piped.json", JSON.stringify(requests))} | true`
    expect((await spawn(["sh", "-c", script, process.execPath, main], at()).ended).stderr).toContain(
      "1001 tasks created",
    )
  })

  test("large payloads make smaller batches", async () => {
    const requests = wave(25, { requestPayload: { text: "x".repeat(200_000) } })
    expect(await json("create", "--file", fileWith("large.json", JSON.stringify(requests)))).toHaveLength(25)
  })

  test("JSON Lines as Windows saves them", async () => {
    const lines = wave(2, { bizId: "单号" }).map((request) => JSON.stringify(request))
    const results = await json("create", "--file", fileWith("wave.jsonl", `\ufeff${lines.join("\r\n")}\r\n\r\n`))
    expect(results.map(({ task }) => task.bizId)).toEqual(["单号", "单号"])
  })

  test("an endless input is refused", async () => {
    const { code, stderr } = await spawn(["sh", "-c", 'yes | "$0" "$1" create -f -', process.execPath, main], at())
      .ended
    expect([code, stderr]).toEqual([2, expect.stringContaining("larger than 32 MiB")])
  })

  test("a misspelt field in the last task stops the whole file", async () => {
    const bizType = unique("TYPO")
    const requests = [...wave(1000, { bizType }), createRequest({ priorty: 2 })]
    const { code, stdout, stderr } = await cli("create", "--file", fileWith("typo.json", JSON.stringify(requests)))
    expect([code, stdout, await stored(bizType)]).toEqual([2, "", []])
    expect(stderr).toMatch(/^typo.json, task 1001: .*"priorty" is unknown/)
  })
})

describe.concurrent("looking", () => {
  test("columns line up with Chinese text, and users' text cannot drive the terminal", async () => {
    const bizType = unique("TEXT")
    const hostile = "\u001b[2J\u009b\n\u202eX"
    await site.create({
      bizType,
      held: true,
      vehicleCode: unique("托盘"),
      startPointCode: "一号入库口",
      endPointCode: "END",
    })
    const task = await site.create({ bizType, held: true, vehicleCode: hostile, endPointCode: "END" })
    const lines = (await cli("list", "--biz-type", bizType)).stdout.trimEnd().split("\n")
    const columns = lines.map((line) => Bun.stringWidth(line.slice(0, line.search(/ (TO|END) /))))
    expect(columns).toEqual([columns[0], columns[0], columns[0]])
    expect(lines[1]).toContain("\\u001b[2J\\u009b\\u000a\\u202eX")

    const shown = await cli("show", task.id, "--json")
    expect(shown.stdout.trimEnd()).toMatch(/^[ -~]+$/)
    expect(shown.jsonLines()).toMatchObject([{ task: { vehicleCode: hostile }, events: [{ type: "CREATED" }] }])
  })

  test("show says why a task waits, what to do, and what happened", async () => {
    const task = await site.reaches(await site.create(), "ISSUED")
    site.fleet.orders.set(task.id, { state: "FAILED" })
    await site.feedback(task, "FAILED", { message: "Fork jammed" })
    const { stdout } = await cli("show", task.taskNo.toLowerCase())
    expect(stdout).toMatch(/^Attention +ORDER_FAILED: /m)
    expect(stdout).toMatch(/^Waits for +an operator$/m)
    expect(stdout).toContain(`nl-task retry ${task.taskNo} [--order-is-dead] --reason TEXT`)
    expect(stdout).toMatch(/FEEDBACK +FAILED .*Fork jammed/)
    expect((await cli("overview")).stdout).toMatch(/^Attention: \d+ task[^]*^FAILED +\d[^]*^ACS +http/m)
  })

  test("list reads on past an empty page, and says when it has left tasks out", async () => {
    await using own = testScope()
    const script = { "": [[], "a"], a: [["1"], "b"], b: [[], "c"], c: [["2", "3"], ""] }
    const listTasks = ({ pageToken }) => {
      const [ids, nextPageToken] = script[pageToken]
      return Effect.succeed(ListTasksResponse.fromPartial({ tasks: ids.map((id) => ({ id })), nextPageToken }))
    }
    const services = [implement({ listTasks: TransportTaskServiceService.listTasks }, { listTasks })]
    const address = await own.run(serveGrpc({ listen: "127.0.0.1:0", services }))
    const { jsonLines, stderr } = await cli("list", "--limit", "2", "--json", "--address", address)
    expect(jsonLines()).toEqual([{ id: "1" }, { id: "2" }])
    expect(stderr).toContain("These are the newest 2")
  })

  test("watch goes on after the service is killed, with no gap and no repeat", async () => {
    await using own = await startFakeSite()
    await using watcher = start(["watch", "--json", "--count", "6", "--address", own.grpc])
    await watcher.says("Watching")
    const create = async () => (await own.create({ held: true })).id
    const ids = [await create(), await create()]
    await watcher.says(ids[1])
    await own.kill()
    await watcher.says("The connection broke")
    await own.start()
    while (ids.length < 6) ids.push(await create())
    const { code, jsonLines } = await watcher.ended
    expect([code, jsonLines().map(({ event }) => event.taskId)]).toEqual([0, ids])
  })
})

describe.concurrent("acting", () => {
  test("a wave is recalled in one step, after a dry run, with a result for each task", async () => {
    const bizType = unique("RECALL")
    const [done, ...open] = [
      await site.create({ bizType }),
      ...(await Promise.all(wave(2, { bizType }).map(site.create))),
    ]
    await site.feedback(await site.reaches(done, "ISSUED"), "FINISHED").catch(() => {})
    await site.reaches(done, "FINISHED")
    expect((await cli("cancel", "--biz-type", bizType, "--dry-run")).stderr).toBe(
      "2 tasks: 2 would change, 0 refused\n",
    )
    expect((await site.get(open[0])).status).toBe("TASK_STATUS_CREATED")

    const recall = await cli("cancel", "--biz-type", bizType, "--status", "open,Finished", "-r", "Wrong wave", "--json")
    expect(recall.code).toBe(1)
    expect(recall.jsonLines()).toMatchObject([{ changed: true }, { changed: true }, { errorReason: "TOO_LATE" }])
    await site.reaches(open[0], "CANCELLED")
    expect(await json("history", open[0].id)).toContainEqual(
      expect.objectContaining({ actor: userInfo().username, message: "Wrong wave" }),
    )
  })

  test("a dry run or a watch of one task is about it alone, though another has its number as a business id", async () => {
    const task = await site.create({ held: true })
    await site.create({ held: true, bizId: task.taskNo })
    expect(await json("cancel", task.taskNo, "--dry-run")).toMatchObject([{ taskId: task.id, changed: true }])
    const refused = await cli("retry", task.taskNo, "--dry-run", "--json")
    expect([refused.code, refused.jsonLines()]).toMatchObject([1, [{ errorReason: "ILLEGAL_TRANSITION" }]])

    await json("cancel", task.taskNo)
    const watched = await json("watch", task.taskNo, "--cursor", "0", "--count", "2")
    expect(watched.map(({ event }) => event.taskId)).toEqual([task.id, task.id])
  })

  test("a cancel that the system has not confirmed exits with 6", async () => {
    const task = await site.reaches(await site.create(), "ISSUED")
    site.fleet.orders.delete(task.id)
    const { code, stderr } = await cli("cancel", task.taskNo)
    expect([code, stderr]).toEqual([6, expect.stringContaining("the vehicle may still deliver")])
  })

  test("a retry gives up only the order that it names, and starts where the load is", async () => {
    const task = await site.reaches(await site.create(), "ISSUED")
    site.fleet.orders.set(task.id, { state: "FAILED" })
    await site.feedback(task, "FAILED")
    const retry = (order: string) =>
      cli("retry", task.taskNo, "--order-is-dead", "--order", order, "--from", "AISLE_4", "-r", "Checked")
    expect(await retry("other")).toMatchObject({ code: 2, stderr: expect.stringContaining(`its order is ${task.id}`) })
    expect((await retry(task.id)).code).toBe(0)
    expect(await site.reaches(task, "ISSUED")).toMatchObject({ orderName: `${task.id}-2`, startPointCode: "AISLE_4" })
  })

  test("a waiting vehicle is redirected", async () => {
    await using own = await startFakeSite()
    own.owner.enter.always(new Error("down"))
    const task = await own.reaches(await own.create(), "ISSUED")
    const ask = () =>
      own.call("ReportAction", { taskId: task.id, externalEventId: unique("a"), type: "ACTION_TYPE_APPLY_ENTER" })
    expect((await ask()).decision).toBe("ACTION_DECISION_WAIT")
    await json("answer", task.taskNo, "--redirect", "B07", "-r", "Slot blocked", "--address", own.grpc)
    expect(await ask()).toMatchObject({ decision: "ACTION_DECISION_REDIRECT", pointCode: "B07" })
  })

  test("a notice is dismissed alone, or with the older ones", async () => {
    await using own = await startFakeSite({
      "external-systems": { HIK: { driver: "hikrobot", url: site.fleet.url } },
    })
    for (const body of "abcd") await fetch(`${own.url}/webhooks/HIK`, { method: "POST", body })
    const notices = async () => (await own.call("GetOverview")).notices
    const [, c, b] = await notices()
    const leftAfter = async (...flags: Array<string>) => {
      await json("acknowledge", ...flags, "-r", "Seen", "--address", own.grpc)
      return (await notices()).map(({ raw }) => raw)
    }
    expect(await leftAfter("--notice", b.id)).toEqual(["d", "c", "a"])
    expect(await leftAfter("--notice", c.id, "--and-older")).toEqual(["d"])
  })

  test.each([
    [1, ["retry", "HELD", "--reason", "x"], "only a FAILED task can be retried [ILLEGAL_TRANSITION]"],
    [2, ["cancel", "--reason", "x"], "Give either a task or a filter"],
    [2, ["cancel", "--owner", "", "--status", "open", "--reason", "x"], "not an empty one"],
    [2, ["cancel", "--owner", "NOBODY", "--owner", "LMS", "--dry-run"], "--owner"],
    [2, ["acknowledge", "--and-older", "--system", "ACS", "--reason", "x"], "--and-older goes with --notice"],
    [2, ["acknowledge", "HELD", "--notice", "1", "--reason", "x"], "--notice goes with no task"],
    [2, ["answer", "HELD", "--allow", "--redirect", "B", "--reason", "x"], "either --allow or --redirect"],
    [2, ["retry", "--system", "ACS", "--from", "A", "--reason", "x"], "--from and --order are for one task"],
    [2, ["force-finish", "HELD"], "--reason"],
    [2, ["show", "P001"], "a task number such as"],
    [2, ["list", "--created-after", "2026-02-30"], "a time such as"],
    [2, ["create", "--owner", "LMS", "--from", "A", "--to", "B"], "needs --biz-type, --biz-id, --handler, --system"],
    [3, ["cancel", "T202001010001", "--dry-run"], "TASK_NOT_FOUND"],
    [3, ["show", "T202001010001"], "list --search"],
  ])("exit code %d for %j, with nothing on stdout", async (expected, args, words) => {
    const { id } = await site.create({ held: true })
    const { code, stdout, stderr } = await cli(...args.map((arg) => arg.replace("HELD", id)), "--json")
    expect({ code, stdout, stderr }).toEqual({ code: expected, stdout: "", stderr: expect.stringContaining(words) })
  })
})
