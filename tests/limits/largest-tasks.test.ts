import { expect, test } from "bun:test"
import { limits } from "@nl-task/contracts"
import { audit, onEachStore } from "../service/stores.ts"
import { eventually } from "../support/index.ts"
import { largestBatch, largestPayload, largestRequest, startCappedSite } from "./capped.ts"

onEachStore("the largest tasks", (store) => {
  test("wait, are listed and are cancelled by the hundred", async () => {
    await using site = await startCappedSite({}, { store })
    const first = await site.create({ held: true })
    // As one batch of the writer, their payloads alone would be past half of the cap.
    const batches = 72
    for (let count = 0; count < batches; count++)
      await site.rpc.batchCreateTasks(largestBatch({ predecessorId: first.id }))

    const pages = await Promise.all(
      Array.from({ length: 40 }, async () => site.rpc.listTasks({ pageSize: limits.pageSize })),
    )
    for (const { tasks, nextPageToken } of pages) {
      expect(tasks[0].requestPayload).toEqual(largestPayload("r"))
      expect(nextPageToken).not.toBe("")
    }

    await site.call("CancelTask", { taskId: first.id })
    const calledBack = new Set()
    await eventually(
      () => {
        for (const { taskId, requestPayload } of site.owner.callbacks.splice(0))
          if (requestPayload?.text === largestPayload("r").text) calledBack.add(taskId)
        site.owner.cancelled.requests.length = 0
        return calledBack.size === 7 * batches
      },
      { timeoutMs: 90_000 },
    )
  })

  test("keep their payloads through every change, in each reply and call", async () => {
    await using site = await startCappedSite({}, { store })
    const request = largestRequest({ held: true, requestId: "R1" })
    const { requestPayload, dispatchPayload } = request
    const resultPayload = largestPayload("f")
    const { id: taskId } = await site.create(request)
    expect(await site.create(request)).toMatchObject({ requestPayload, dispatchPayload })
    const changed = await site.call("SetPriority", { taskId, priority: 9, ...audit })
    expect(changed.task).toMatchObject({ priority: 9, requestPayload, dispatchPayload })
    await site.call("IssueTask", { taskId })
    await site.reaches(taskId, "ISSUED")
    expect(site.fleet.requests[0].body).toMatchObject({ dispatchPayload })

    site.owner.finished.next(new Error("The books are closed"))
    await expect(site.feedback(taskId, "FINISHED", { payload: resultPayload })).rejects.toThrow("books")
    expect(await site.reaches(taskId, "FINISHED")).toMatchObject({ requestPayload, dispatchPayload, resultPayload })
    expect(site.owner.callbacks[1]).toMatchObject({ requestPayload, payload: resultPayload })
  })
})
