import { type Task as TaskMessage, type TaskEvent, CallbackStatus } from "@nl-task/contracts"
import { eventIdOf, isCallbackPending, isFinal, orderNameOf, type Payload, type Task } from "../lifecycle/task.ts"
import { waitsOf } from "../lifecycle/waits.ts"
import type { StoredEvent } from "../store/rows.ts"

export const structOf = (payload: Payload): Record<string, unknown> | undefined =>
  payload === "" ? undefined : JSON.parse(payload)

export const dateOf = (time: number | undefined): Date | undefined => (time ? new Date(time) : undefined)

const callbackStatusOf = ({ status, callbackFailures }: Task): CallbackStatus => {
  if (isFinal(status)) return CallbackStatus.SUCCESS
  if (!isCallbackPending(status)) return CallbackStatus.UNSPECIFIED
  return callbackFailures > 0 ? CallbackStatus.FAILED : CallbackStatus.PENDING
}

/** Which payloads a message carries. An external system never sees the owner's. */
export type View = "full" | "system" | "brief"

export const taskMessage = (task: Task, view: View): TaskMessage => {
  const { spec, gate, attention, redirect } = task
  return {
    id: String(spec.id),
    taskNo: spec.taskNo,
    status: `TASK_STATUS_${task.status}`,
    callbackStatus: callbackStatusOf(task),
    requestId: spec.requestId,
    ownerService: spec.ownerService,
    bizType: spec.bizType,
    bizId: spec.bizId,
    handlerCode: spec.handlerCode,
    externalSystem: spec.externalSystem,
    externalTaskType: spec.externalTaskType,
    startPointCode: spec.startPointCode,
    endPointCode: spec.endPointCode,
    vehicleCode: spec.vehicleCode,
    priority: spec.priority,
    requestPayload: view === "full" ? structOf(spec.requestPayload) : undefined,
    dispatchPayload: view === "brief" ? undefined : structOf(spec.dispatchPayload),
    resultPayload: view === "brief" ? undefined : structOf(task.resultPayload),
    orderName: orderNameOf(task),
    out: task.out,
    held: task.held,
    notBefore: dateOf(spec.notBefore),
    predecessorId: String(spec.predecessorId),
    startAfter: spec.predecessorId === 0 ? "START_AFTER_UNSPECIFIED" : `START_AFTER_${spec.startAfter}`,
    waitingFor: waitsOf(task).map(({ kind, subject }) => ({ kind: `WAIT_KIND_${kind}`, subject })),
    attention: attention?.message ?? "",
    attentionReason: `ATTENTION_REASON_${attention?.reason ?? "UNSPECIFIED"}`,
    lastError: task.lastError,
    callbackRetryCount: task.callbackFailures,
    eventId: eventIdOf(task),
    callbackStopped: task.quietAt !== 0 && !isFinal(task.status),
    actualPointCode: task.actualPointCode,
    picked: task.picked,
    forced: task.forced,
    reason: task.reason,
    holdsCarrier: task.holdsCarrier,
    action: gate
      ? {
          type: `ACTION_TYPE_${gate.type}`,
          pointCode: gate.pointCode,
          decision: `ACTION_DECISION_${gate.answer.decision}`,
        }
      : undefined,
    requestedEndPointCode: redirect?.pointCode ?? "",
    createdAt: dateOf(spec.createdAt),
    updatedAt: dateOf(task.updatedAt),
    statusSince: dateOf(task.since),
    allowedOperations: [],
  }
}

export const eventMessage = (event: StoredEvent): TaskEvent => ({
  sequence: String(event.sequence),
  taskId: String(event.taskId),
  at: new Date(event.at),
  type: event.type,
  status: event.taskId === 0 ? "TASK_STATUS_UNSPECIFIED" : `TASK_STATUS_${event.status}`,
  message: event.message ?? "",
  actor: event.actor ?? "",
  raw: event.raw ?? "",
})
