import { expect, test } from "bun:test"
import {
  createRequest,
  describePostgres,
  eventually,
  freshPostgres,
  startFakeOwner,
  startFakeSite,
} from "../support/index.ts"
import { portOf, startLink } from "./link.ts"

test.concurrent("an owner is reached again after its connection has gone silent for good", async () => {
  await using owner = await startFakeOwner()
  await using link = await startLink(portOf(owner.target))
  await using site = await startFakeSite({ owners: { LMS: { target: link.address, timeout: "500ms" } } })
  const finish = async () => {
    const task = await site.reaches(await site.create(), "ISSUED")
    await site.feedback(task, "FINISHED").catch(({ reason }) => expect(reason).toBe("CALLBACK_FAILED"))
    return site.reaches(task, "FINISHED")
  }
  await finish()
  link.hang()
  link.forget()
  await finish()
})

test.concurrent("a stream runs on when its client replaces a connection that was only slow", async () => {
  await using site = await startFakeSite({ owners: { LMS: { timeout: "1m" } } })
  const impatient = await site.connect({ timeoutMs: 300 })
  const task = await site.reaches(await site.create(), "ISSUED")
  const watch = impatient.watchTasks({ filter: { statuses: ["TASK_STATUS_FINISHED"] } })[Symbol.asyncIterator]()
  await watch.next()
  const held = site.owner.finished.hold()
  const report = impatient.reportFeedback({ taskId: task.id, externalEventId: "e1", type: "FEEDBACK_TYPE_FINISHED" })
  expect(await report.catch(({ code }) => code)).toBe("DEADLINE_EXCEEDED")
  held.open()
  await site.feedback(task, "FINISHED", { externalEventId: "e1" })
  await eventually(async () => (await watch.next()).value.task?.id === task.id)
  await watch.return()
})

describePostgres("a replica whose link to the database hangs", () => {
  test.concurrent("in the middle of a write loses the lock to the others", async () => {
    await using database = await freshPostgres()
    await using link = await startLink(portOf(database.url))
    await using sound = await startFakeSite({ database: database.url })
    await using cut = await startFakeSite({ database: database.url.replace(/(?<=@)[^/]+/, link.address) })
    await using sql = new Bun.SQL(database.url, { max: 1 })

    link.hang(10_000)
    const lost = cut.create({ requestPayload: { text: "x".repeat(20_000) } }).catch((error) => error)
    await eventually(async () => {
      const writes =
        await sql`select from pg_stat_activity where datname = current_database() and query like 'with write%' and xact_start is not null`
      return writes.length > 0
    })
    link.forget()

    await eventually(() => sound.call("CreateTask", createRequest({ requestId: "R1", held: true })))
    await cut.kill()
    await lost
    expect((await sound.call("ListTasks")).tasks).toMatchObject([{ requestId: "R1" }])
  })
})
