import { formats } from "../../services/demo/src/simulator.ts"
import { CallError, jsonClient } from "../support/index.ts"

/**
 * The people on the floor during a wave. They act on what the console shows, after a look at the vehicle,
 * and count what they did.
 */
export const floorStaff = (site, run) => {
  const { call } = jsonClient(`http://${site.service.http}`)
  const done = { waits: 0, retries: 0, newOrders: 0, resumes: 0, forces: 0 }
  let spares = 0

  /** The task may have moved on since it was listed, and its system may not answer. The next round tries again. */
  const act = (name, task, more = {}) =>
    call(name, { taskId: task.id, actor: "shift lead", reason: "Seen on the floor", ...more }).catch((error) => {
      if (!(error instanceof CallError) || ["INTERNAL", "INVALID_FIELD"].includes(error.reason)) throw error
    })

  /** Where the load stands. One that is stuck on a dead vehicle is first lifted off, on to a spare point. */
  const locate = async ({ vehicleCode }, { carriers }) => {
    if (!carriers[vehicleCode].startsWith("on ")) return carriers[vehicleCode]
    const spare = `SPARE_${++spares}`
    await run(site.simulator.place({ [vehicleCode]: spare }))
    return spare
  }

  /** Gives the count to raise, if anything was done. */
  const attend = async (task, ledger) => {
    const order = ledger.orders.findLast(({ name }) => name === task.orderName)
    const isParked = task.status === "TASK_STATUS_FAILED"
    const isUnconfirmed = task.attentionReason === "ATTENTION_REASON_CANCEL_UNCONFIRMED"
    if (isParked && !task.out) return (await act("RetryTask", task)) && "retries"
    if (!(isParked || isUnconfirmed) || order?.state === "live") return undefined

    // With a load on board, a failed vehicle is repaired. Without, its order is given up for a new one.
    if (order?.state === "failed" && (order.picked || isUnconfirmed)) {
      await run(site.simulator.send("POST", `/systems/${order.system}/orders/${order.name}/resume`))
      return "resumes"
    }
    const hasEnded = order?.state === "finished" || order?.state === "cancelled"
    // nl-task learns of an end by asking. SEER and Hikrobot cannot say where a stopped order has left its load.
    const isStoppedUnderWay = order?.state === "cancelled" && formats[order.system] !== "http"
    if (hasEnded && !isStoppedUnderWay && (await isKnown(order))) return undefined

    const point = await locate(task, ledger)
    if (hasEnded || isUnconfirmed) {
      await act(order?.state === "finished" ? "ForceFinishTask" : "ForceCancelTask", task, { actualPointCode: point })
      return (await act("ReleaseCarrier", task)) && "forces"
    }
    const attested = { orderIsDead: true, orderName: task.orderName, startPointCode: point }
    return (await act("RetryTask", task, attested)) && "newOrders"
  }

  const isKnown = ({ system, name }) =>
    fetch(`http://${site.simulator.addresses.control}/systems/${system}/orders/${name}`).then((reply) => reply.ok)

  return {
    done,
    cancel: (task) => act("CancelTask", task),

    openTasks: async () => {
      const { statuses } = await call("GetOverview")
      const open = statuses.filter(({ status }) => !/_(FINISHED|CANCELLED)$/.test(status))
      return open.reduce((sum, { count = 0 }) => sum + count, 0)
    },

    /** One walk over the floor. `clearable` are the owners of occupied points that are cleared once a vehicle waits. */
    round: async (clearable) => {
      const { tasks = [] } = await call("ListTasks", { filter: { attention: true }, pageSize: 1000 })
      const ledger = await run(site.simulator.ledger)
      for (const task of tasks) {
        const deed = await attend(task, ledger)
        if (deed) done[deed]++
      }

      for (const { name, to, phase, state } of ledger.orders) {
        if (state !== "live" || phase !== "entering" || !clearable.has(to)) continue
        const { task } = await call("GetTask", { taskId: name.split("-")[0] })
        if (task.action?.decision !== "ACTION_DECISION_WAIT") continue
        done.waits++
        await run(clearable.get(to).setPoints([to]))
        clearable.delete(to)
      }
      return ledger
    },
  }
}
