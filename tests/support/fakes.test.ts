import { expect, test } from "bun:test"
import { startFakeSite } from "./index.ts"

test.concurrent("an owner that fails is called again", async () => {
  await using site = await startFakeSite()
  site.owner.finished.next(new Error("The books are closed"))
  const task = await site.create()
  await site.reaches(task, "ISSUED")
  await expect(site.feedback(task, "FINISHED")).rejects.toThrow("The books are closed")
  await site.reaches(task, "FINISHED")
  expect(site.owner.callbacks.map(({ eventId }) => eventId)).toEqual([`${task.id}:FINISH`, `${task.id}:FINISH`])
})

test.concurrent("a held dispatch is answered as scripted, and the service keeps its ports at a restart", async () => {
  await using site = await startFakeSite()
  const held = site.fleet.dispatch.hold()
  const creating = site.create()
  await held.reached
  held.open(422)
  const task = await creating
  await site.reaches(task, "FAILED")
  await site.restart()
  expect(site.ready()).toMatchObject({ grpc: site.grpc, http: site.http })
  expect((await site.rpc.getTask({ taskId: task.id })).task.lastError).toContain("422")
})
