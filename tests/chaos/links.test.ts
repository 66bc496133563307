import { expect, test } from "bun:test"
import { eventually, startFakeOwner, startFakeSite } from "../support/index.ts"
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
