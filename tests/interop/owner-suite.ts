import { expect, test } from "bun:test"
import { TaskCallback, TaskCommonServiceService } from "@nl-task/contracts"
import { connect } from "@nl-task/grpc"
import { Effect } from "effect"
import { failure } from "../service/stores.ts"
import { eventually, unique } from "../support/index.ts"
import { type Example, longNote, tokens } from "./site.ts"

/** Delivers the task. On grpc and feign the feedback answers with the owner's failure, and on mq it does not. */
export const finishUnconfirmed = async ({ site }: Example, task: { id: string }, cause: string) => {
  await site.feedback(task, "FINISHED").catch((error) => expect(error.reason).toBe("CALLBACK_FAILED"))
  await eventually(async () =>
    expect(await site.get(task)).toMatchObject({
      status: "TASK_STATUS_FINISHED_CALLBACK_PENDING",
      callbackStatus: "CALLBACK_STATUS_FAILED",
      lastError: expect.stringContaining(cause),
    }),
  )
}

/** What every owner does when nl-task calls it, on any channel. */
export const ownerSuite = (example: Example) => {
  test("books a finish whose message is far past 64 KiB", async () => {
    const { site, books } = example
    const task = await site.issued({ requestPayload: { note: longNote } })
    await site.feedback(task, "FINISHED", { payload: { scans: [longNote, 12.5, null, { ok: true }] } })
    await site.reaches(task, "FINISHED")
    expect(await books.of(task)).toEqual([
      { event_id: `${task.id}:FINISH`, point_code: task.endPointCode, note: longNote },
    ])
  })

  test("books a cancel", async () => {
    const { site, books } = example
    const task = await site.issued()
    await site.operate("CancelTask", task)
    await site.reaches(task, "CANCELLED")
    expect(await books.of(task)).toEqual([{ event_id: `${task.id}:CANCEL`, point_code: task.startPointCode, note: "" }])
  })

  test("a failure's Chinese text reaches the task, and a retry books it", async () => {
    const { site, books } = example
    const task = await site.issued({ endPointCode: unique("立库-") })
    await books.lock(task.endPointCode)
    await finishUnconfirmed(example, task, `库位 ${task.endPointCode} 已锁定`)
    expect(await books.of(task)).toEqual([])

    await books.unlock(task.endPointCode)
    await site.reaches(task, "FINISHED")
    expect(await books.of(task)).toHaveLength(1)
  })

  test("an unknown handler code is not confirmed", async () => {
    const { site, books } = example
    const task = await site.issued({ handlerCode: "LMS_MISSPELT" })
    await finishUnconfirmed(example, task, "has no handler LMS_MISSPELT")
    expect(await books.of(task)).toEqual([])
  })

  test("hears of the pick, and lets the vehicle in once the point is free", async () => {
    const { site, books } = example
    const task = await site.issued()
    await books.lock(task.endPointCode)
    expect(await site.act(task, "PICKED")).toBe("ACTION_DECISION_ALLOW")
    expect(await site.act(task, "APPLY_ENTER")).toBe("ACTION_DECISION_WAIT")
    await books.unlock(task.endPointCode)
    await eventually(async () => expect(await site.act(task, "APPLY_ENTER")).toBe("ACTION_DECISION_ALLOW"))
    expect(await site.act(task, "APPLY_LEAVE")).toBe("ACTION_DECISION_ALLOW")
    expect((await site.get(task)).lastError ?? "").toBe("")
  })
}

/** Hands an owner a callback without nl-task, and rejects with the owner's refusal. */
export type Deliver = (callback: ReturnType<typeof callbackOf>, token: string | undefined) => Promise<unknown>

export const callbackOf = (task, outcome: "FINISH" | "CANCEL") => ({
  ...task,
  taskId: task.id,
  eventId: `${task.id}:${outcome}`,
  eventType: `EVENT_TYPE_${outcome}`,
})

/** What nl-task does not do on demand: repeats, races, the opposite event, a wrong token. */
export const inboxSuite = (example: Example, deliver: Deliver) => {
  test("eight racing copies book once, and the opposite event is then refused", async () => {
    const { site, books } = example
    const task = await site.issued()
    await Promise.all(Array.from({ length: 8 }, () => deliver(callbackOf(task, "FINISH"), tokens.callback)))
    expect(await refusalOf(deliver(callbackOf(task, "CANCEL"), tokens.callback))).toContain(
      `${task.id}:FINISH is booked, so ${task.id}:CANCEL cannot be`,
    )
    await site.feedback(task, "FINISHED")
    await site.reaches(task, "FINISHED")
    expect(await books.of(task)).toMatchObject([{ event_id: `${task.id}:FINISH` }])
  })

  test("without its token the owner books nothing", async () => {
    const task = await example.site.issued()
    for (const token of [undefined, tokens.owner]) {
      expect(await refusalOf(deliver(callbackOf(task, "FINISH"), token))).toContain("Send this owner's token")
    }
    expect(await example.books.of(task)).toEqual([])
  })
}

const refusalOf = async (call: Promise<unknown>): Promise<string> => (await failure(call)).message

export const overGrpc =
  (target: () => string): Deliver =>
  (callback, token) =>
    Effect.flatMap(connect(TaskCommonServiceService, { target: target(), token }), (owner) =>
      (callback.eventType === "EVENT_TYPE_FINISH" ? owner.doHandleFinished : owner.doHandleCancelled)(
        TaskCallback.fromPartial(callback),
      ),
    ).pipe(Effect.scoped, Effect.runPromise)
