import { unless } from "./retrying.ts"
import { type ChaosSite, listTasks } from "./site.ts"

const audit = { actor: "operator", reason: "No vehicle has the order" }

const openStatuses = [
  "CREATED",
  "READY",
  "ISSUING",
  "ISSUED",
  "EXECUTING",
  "FAILED",
  "CANCEL_PENDING_EXTERNAL",
  "FINISHED_CALLBACK_PENDING",
  "CANCEL_CALLBACK_PENDING",
].map((status) => `TASK_STATUS_${status}`)

/**
 * Waits for every task to end, or for the time to be up. The operator acts only where a task asks for it and the floor
 * shows that no system has its order: anything else must move on by itself. Gives why each task was parked.
 */
export const drain = async ({ call, floor }: ChaosSite, limitMs: number) => {
  const parked = new Map<string, string>()

  const attend = async ({ id, status, attentionReason = "", externalSystem, orderName }) => {
    const isFailed = status === "TASK_STATUS_FAILED"
    if (!isFailed && attentionReason !== "ATTENTION_REASON_CANCEL_UNCONFIRMED") return
    const order = await floor("GET", `/systems/${externalSystem}/orders/${orderName}`).catch((error) => {
      if (error.status !== 404) throw error
    })
    if (order) return
    parked.set(id, `${attentionReason.replace("ATTENTION_REASON_", "")} at ${externalSystem}`)
    await (
      isFailed
        ? call("RetryTask", { taskId: id, ...audit, orderIsDead: true, orderName })
        : call("ForceCancelTask", { taskId: id, ...audit })
    ).catch(unless("ILLEGAL_TRANSITION"))
  }

  const deadline = performance.now() + limitMs
  while (performance.now() < deadline) {
    if ((await call("ListTasks", { filter: { statuses: openStatuses }, pageSize: 1 })).tasks?.[0] === undefined) break
    await Promise.all((await listTasks(call, { attention: true })).map(attend))
    await Bun.sleep(500)
  }
  return parked
}
