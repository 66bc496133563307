import { expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { eventually, startFakeSite, startNlTask } from "../support/index.ts"
import { failure, onEachStore } from "./stores.ts"

const take = async (stream, isEnough: (messages: Array<Record<string, never>>) => boolean) => {
  const messages = []
  for await (const message of stream) {
    if (message.event) messages.push(message)
    if (isEnough(messages)) break
  }
  return messages
}

onEachStore("WatchTasks", (store) => {
  test.concurrent("resumes from a cursor on another replica with no gap or repeat, while both write", async () => {
    await using site = await startFakeSite({}, { store })
    await using replica = await startNlTask({
      database: site.database,
      owners: { LMS: site.owner.settings },
      "external-systems": { ACS: site.fleet.settings },
    })
    const replicas = [site, replica]
    const working = Promise.all(
      Array.from({ length: 100 }, async (_, index) => {
        const task = await replicas[index % 2].create()
        await site.reaches(task, "ISSUED")
        await replicas[(index + 1) % 2].feedback(task, "FINISHED")
        return task.id
      }),
    )
    const seen = []
    for (let turn = 0; seen.length < 600; turn++) {
      const stream = replicas[turn % 2].rpc.watchTasks({ cursor: seen.at(-1)?.cursor ?? "0" })
      seen.push(...(await take(stream, ({ length }) => length === Math.min(67, 600 - seen.length))))
    }
    expect(seen.map(({ event }) => Number(event.sequence))).toEqual(
      Array.from({ length: 600 }, (_, index) => index + 1),
    )
    const finished = seen.filter(({ event }) => event.status === "TASK_STATUS_FINISHED").map(({ task }) => task.id)
    expect(new Set(finished)).toEqual(new Set(await working))
    expect(site.fleet.dispatch.requests).toHaveLength(100)
  })

  test.concurrent("starts now, follows its filter, and speaks JSON Lines too", async () => {
    await using site = await startFakeSite({}, { store })
    await site.reaches(await site.create({ bizId: "wanted" }), "ISSUED")
    const response = await site.post("WatchTasks", { filter: { bizId: "wanted", statuses: ["TASK_STATUS_ISSUED"] } })
    let text = ""
    const reading = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (chunk) => void (text += chunk) }))
    await eventually(() => text.endsWith("\n"))
    await site.reaches(await site.create(), "ISSUED")
    const task = await site.create({ bizId: "wanted" })
    await eventually(() => text.includes(task.id))
    await site.stop()
    await reading
    expect(
      text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { cursor: "4" },
      { event: { taskId: task.id, type: "ACCEPTED" }, task: { bizId: "wanted" } },
      { error: { details: [{ reason: "SHUTTING_DOWN" }, {}] } },
    ])
  })
})

test("a cursor that the site never gave is refused", async () => {
  await using site = await startFakeSite()
  for (const cursor of ["7", "x", "-1"]) {
    expect(await failure(take(site.rpc.watchTasks({ cursor }), () => true))).toMatchObject({
      violations: [{ field: "cursor" }],
    })
  }
})

test("watchers past the limit are turned away, and one that leaves frees its place", async () => {
  await using site = await startFakeSite()
  const open = async () => {
    const messages = site.rpc.watchTasks({})[Symbol.asyncIterator]()
    await messages.next()
    return messages
  }
  const watchers = await Promise.all(Array.from({ length: limits.watchers }, open))
  expect(await failure(open())).toMatchObject({ code: "RESOURCE_EXHAUSTED", retryAfterMs: 5000 })
  await watchers[0].return()
  await eventually(open)
})
