import type { Command } from "../command.ts"
import type { Refusal } from "../refusal.ts"
import type { Step } from "../step.ts"
import { orderNameOf, type Task } from "../task.ts"

type Report = Command<"Feedback" | "Action">

/** A repeat that is older than this many reports is applied again, as late feedback. */
const remembered = 100

/** A system may number the events of each order from one. */
const keyOf = ({ type, externalEventId, orderName }: Report) =>
  `${type}:${orderName.includes("-") ? orderName : ""}:${externalEventId}`

const isDuplicate = (task: Task, report: Report): boolean => task.seen.includes(keyOf(report))

export const isAboutOldOrder = (task: Task, { orderName }: Report): boolean =>
  orderName === "" ? task.orderNo > 1 && task.sends === 0 : orderName !== orderNameOf(task)

const isEarlierOrder = (task: Task, orderName: string) => {
  const orderNo = Number(orderName.split("-")[1] ?? 1)
  return orderNo >= 1 && orderNo < task.orderNo && orderName === orderNameOf({ ...task, orderNo })
}

/** Takes in feedback or an action. "apply" if it is new and about the task's current order. */
export const receive = (
  step: Step,
  report: Report,
  eventType: "FEEDBACK" | "ACTION",
): Refusal | "apply" | undefined => {
  const { task } = step
  if (isDuplicate(task, report)) return undefined
  const isOld = isAboutOldOrder(task, report)
  if (isOld && report.orderName !== "" && !isEarlierOrder(task, report.orderName)) {
    return step.refuse("INVALID_FIELD", `its order is ${orderNameOf(task)}, not ${report.orderName}`, "order_name")
  }
  if (!isOld && (task.status === "CREATED" || task.status === "READY")) {
    return step.refuse("ILLEGAL_TRANSITION", "it is with no external system, so there is nothing to report")
  }
  step.set({ seen: [...task.seen.slice(1 - remembered), keyOf(report)] })
  if (!isOld) return "apply"

  step.record(eventType, { message: `${report.type}, about an earlier order`, raw: report.raw })
  step.alert(
    "CONTRADICTION",
    `The system reported ${report.type} for an order that was given up. Check that no second vehicle moves the load`,
  )
  return undefined
}
