import { ActionDecision } from "@nl-task/contracts"
import { Record } from "effect"
import { createRequest, eventually } from "../support/index.ts"

const ages = ["created", "ready", "issuing", "issued", "executing", "cancel", "callback", "action"]

/** No task grows overdue, however old its release. No call times out while a listing is read. */
export const settings = {
  "callback-type": "grpc",
  "time-zone": "Asia/Shanghai",
  owners: { LMS: { timeout: "10m" } },
  "external-systems": { ACS: { driver: "http", timeout: "10m", "ask-after": "500ms" }, AGV: { driver: "hikrobot" } },
  points: { 提升机: { cap: 1 } },
  timing: { "back-off": "1s", "max-back-off": "2s", "reply-wait": "10m" },
  "attention-after": Object.fromEntries(ages.map((age) => [age, "36500d"])),
}

export const chinese = {
  vehicleCode: "托盘-001",
  startPointCode: "入库口一",
  endPointCode: "货架甲-01",
  requestPayload: { 物料: "螺栓 M8 🔩", 数量: 40, 批次: ["甲", null, 1.5] },
  dispatchPayload: { 备注: `轻放 "易碎" \\ 'x'\n第二行` },
}

const audit = { actor: "夜班", reason: "现场已核对" }

/** Brings tasks into every state, and says how to drain them and what must then have happened. */
export const stage = async (site) => {
  const { owner, fleet, call, reaches } = site
  const [requests, ids] = [{}, {}]
  const create = async (bizId: string, more = {}) => {
    const codes = { vehicleCode: `P-${bizId}`, startPointCode: `from-${bizId}`, endPointCode: `to-${bizId}` }
    requests[bizId] = createRequest({ bizId, requestId: `request-${bizId}`, ...codes, ...more })
    const { task } = await call("CreateTask", requests[bizId])
    ids[bizId] = { taskId: task.id }
    return task
  }
  const issued = async (bizId: string, more = {}) => reaches(await create(bizId, more), "ISSUED")
  const report = async (task, state: string, more = {}) => {
    await site.feedback(task, state, more).catch((error) => error.reason === "CALLBACK_FAILED" || Promise.reject(error))
    fleet.orders.set(task.orderName, { state })
  }

  const booking = ({ bizId }) => (bizId.endsWith("unbooked") ? new Error("账期已关闭") : undefined)
  owner.finished.always(booking)
  owner.cancelled.always(booking)
  owner.enter.always({ decision: ActionDecision.WAIT })
  fleet.dispatch.always(({ body }) => ({ unanswered: 500, rejected: 400 })[body.bizId])
  fleet.ask.always(({ orderName }) => (fleet.orders.has(orderName) ? undefined : 500))
  fleet.cancel.always(200)
  site.answer()

  await report(await issued("finished", chinese), "FINISHED", { payload: { 车号: "叉车七" } })
  await create("cancelled", { held: true })
  await call("CancelTask", { ...ids.cancelled, ...audit })

  await create("held", { held: true })
  await create("timed", { notBefore: "2200-01-01T00:00:00Z" })
  await reaches(await create("rejected"), "FAILED")
  await issued("issued", { requestId: "" })
  await create("second-in-line", { vehicleCode: "P-issued" })
  await create("third-in-line", { vehicleCode: "P-issued", priority: 9 })

  await report(await issued("executing", { endPointCode: "提升机" }), "EXECUTING", { picked: true })
  await create("successor", { predecessorRequestId: "request-executing" })
  await create("next-leg", { predecessorId: ids.successor.taskId, startAfter: "START_AFTER_PHYSICAL_FINISH" })
  await create("capped", { endPointCode: "提升机" })
  await create("capped-urgent", { endPointCode: "提升机", priority: 9 })

  const scope = { pointPrefix: "冷库" }
  await call("Pause", { scope, ...audit })
  await create("paused", { endPointCode: "冷库-01" })

  await report(await issued("at-gate"), "EXECUTING")
  const enter = { ...ids["at-gate"], externalEventId: "门-1", type: "ACTION_TYPE_APPLY_ENTER" }
  await call("ReportAction", enter)

  await issued("cancelling")
  await call("CancelTask", { ...ids.cancelling, ...audit })
  await issued("forced")
  await call("ForceCancelTask", { ...ids.forced, ...audit, actualPointCode: "from-forced" })
  await create("behind-forced", { vehicleCode: "P-forced" })

  await report(await issued("finish-unbooked"), "FINISHED")
  await report(await issued("cancel-unbooked"), "CANCELLED")
  const unanswered = await create("unanswered")
  await eventually(() => fleet.ask.requests.some(({ orderName }) => orderName === unanswered.orderName))
  await fetch(`${site.url}/webhooks/AGV`, { method: "POST", body: "不是 JSON" })

  const cancelled = ["cancelled", "timed", "cancelling", "forced", "cancel-unbooked"]
  const waiting = ["held", "rejected", "second-in-line", "third-in-line", "successor", "next-leg"]
  return {
    /** With a request id, without one, and after the close. */
    repeats: [requests.held, requests.issued, requests.finished],
    orders: { ...Object.fromEntries(fleet.orders), [unanswered.orderName]: { state: "ACCEPTED" } },
    /** What the tasks wait for from people and vehicles: the call, its request, and part of its reply. */
    steps: [
      ["ReportAction", enter, { decision: "ACTION_DECISION_ALLOW" }],
      ["IssueTask", ids.held, {}],
      ["CancelTask", ids.timed, {}],
      ["RetryTask", { ...ids.rejected, ...audit }, {}],
      ["Resume", { scope, ...audit }, {}],
    ],
    ends: Record.map(ids, (_, bizId) => (cancelled.includes(bizId) ? "CANCELLED" : "FINISHED")),
    dispatched: [...waiting, "capped", "capped-urgent", "paused", "behind-forced"].sort(),
    dispatchedInOrder: [
      ["second-in-line", "third-in-line"],
      ["successor", "next-leg"],
      ["capped-urgent", "capped"],
    ],
  }
}
