import type { TaskCallback } from "@nl-task/contracts"
import { eventIdOf, outcomeOf, type Payload, type Task } from "../lifecycle/task.ts"
import { structOf } from "./task-message.ts"

type Event = Pick<TaskCallback, "eventId" | "eventType" | "pointCode"> & { readonly payload: Payload }

const message = (task: Task, { eventId, eventType, pointCode, payload }: Event): TaskCallback => {
  const { spec } = task
  return {
    taskId: String(spec.id),
    taskNo: spec.taskNo,
    eventId,
    eventType,
    ownerService: spec.ownerService,
    bizType: spec.bizType,
    bizId: spec.bizId,
    handlerCode: spec.handlerCode,
    payload: structOf(payload),
    requestPayload: structOf(spec.requestPayload),
    actualPointCode: task.actualPointCode,
    picked: task.picked,
    forced: task.forced,
    reason: task.reason,
    vehicleCode: spec.vehicleCode,
    startPointCode: spec.startPointCode,
    endPointCode: spec.endPointCode,
    pointCode,
  }
}

/** The finish or the cancel of a task that has an outcome. */
export const callbackMessage = (task: Task): TaskCallback =>
  message(task, {
    eventId: eventIdOf(task),
    eventType: `EVENT_TYPE_${outcomeOf(task) ?? "UNSPECIFIED"}`,
    pointCode: "",
    payload: task.resultPayload,
  })

/** The pick or the gate that a task has leased a call for. */
export const actionMessage = (task: Task): TaskCallback => {
  const { spec, gate, pick, orderNo } = task
  const { type, no, pointCode, payload } =
    task.owner.calling === "gate" && gate
      ? gate
      : { type: "PICKED" as const, no: orderNo, pointCode: spec.startPointCode, payload: pick?.payload ?? "" }
  return message(task, { eventId: `${spec.id}:${type}:${no}`, eventType: `EVENT_TYPE_${type}`, pointCode, payload })
}
