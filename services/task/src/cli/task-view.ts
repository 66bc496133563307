import type { ActivePause, Operation, Task, TaskEvent, Wait, WaitKind } from "@nl-task/contracts"
import { ageText, plain, type Row, statusText, table, timeText } from "./text.ts"

const waitTexts: Partial<Record<WaitKind, (subject: string) => string>> = {
  WAIT_KIND_HOLD: () => "its release (it is held)",
  WAIT_KIND_TIME: (time) => `its time, ${timeText(new Date(time))}`,
  WAIT_KIND_PREDECESSOR: (id) => `its predecessor ${id}`,
  WAIT_KIND_CARRIER: (id) => `task ${id}, which has the carrier`,
  WAIT_KIND_POINT_CAP: (point) => `room at ${point}`,
  WAIT_KIND_SYSTEM_CAP: (system) => `room in ${system}`,
  WAIT_KIND_PAUSE: (scope) => `the end of the pause ${scope}`,
  WAIT_KIND_SYSTEM: (system) => `the system ${system}`,
  WAIT_KIND_OWNER: (owner) => `the owner ${owner}`,
  WAIT_KIND_OPERATOR: () => "an operator",
}

const waitText = ({ kind, subject }: Wait) => waitTexts[kind]?.(subject) ?? `${kind} ${subject}`

const waitsText = ({ waitingFor }: Task) => waitingFor.map(waitText).join("; ")

const attentionName = ({ attentionReason }: Task) => attentionReason.replace("ATTENTION_REASON_", "")

export const taskHeader = ["TASK", "STATUS", "FOR", "OWNER", "SYSTEM", "CARRIER", "FROM", "TO", "NOTE"]

export const taskRow = (task: Task): Row => [
  task.taskNo,
  statusText(task.status),
  ageText(task.statusSince),
  task.ownerService,
  task.externalSystem,
  task.vehicleCode,
  task.startPointCode,
  task.endPointCode,
  task.attention ? `! ${attentionName(task)}` : waitsText(task) && `waits for ${waitsText(task)}`,
]

/** Where a task stands after an action. */
export const taskSummary = (task: Task): ReadonlyArray<string> =>
  [
    `${task.taskNo} is ${statusText(task.status)}${waitsText(task) && `, and waits for ${waitsText(task)}`}`,
    ...(task.attention ? [`Attention: ${task.attention}`] : []),
  ].map(plain)

const payloadText = (payload: object | undefined) => (Object.keys(payload ?? {}).length ? JSON.stringify(payload) : "")

export const taskDetails = (task: Task): ReadonlyArray<string> => {
  const { action } = task
  const facts = {
    Task: `${task.taskNo} (id ${task.id})`,
    Status: `${statusText(task.status)} for ${ageText(task.statusSince)}${task.forced ? ", forced" : ""}`,
    Attention: task.attention && `${attentionName(task)}: ${task.attention}`,
    "Waits for": waitsText(task),
    "Last error": task.lastError,
    Reason: task.reason,
    Move: `${task.vehicleCode} from ${task.startPointCode} to ${task.endPointCode}, priority ${task.priority}`,
    "Asked to go to": task.requestedEndPointCode,
    Load: task.actualPointCode ? `at ${task.actualPointCode}` : task.picked && "picked",
    Vehicle:
      action &&
      `${action.type.replace("ACTION_TYPE_", "")} ${action.pointCode}: ${action.decision.replace("ACTION_DECISION_", "")}`,
    System: `${task.externalSystem}, order ${task.orderName}${task.out ? ", which it may hold" : ""}`,
    Owner: `${task.ownerService}, ${task.bizType} ${task.bizId}, handler ${task.handlerCode}`,
    Callback:
      task.eventId &&
      `${task.eventId} ${task.callbackStatus.replace("CALLBACK_STATUS_", "")}` +
        (task.callbackRetryCount > 0 ? `, failures: ${task.callbackRetryCount}` : "") +
        (task.callbackStopped ? ", stopped" : ""),
    "Request id": task.requestId,
    Predecessor: task.predecessorId !== "0" && task.predecessorId,
    Created: timeText(task.createdAt),
    "Request payload": payloadText(task.requestPayload),
    "Dispatch payload": payloadText(task.dispatchPayload),
    "Result payload": payloadText(task.resultPayload),
  }
  return table(
    undefined,
    Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : [])),
  )
}

/** Only numbers and ids go into these lines, so that pasting one into a shell runs nothing that a user wrote. */
const commandsFor = ({ taskNo, eventId, out }: Task): Partial<Record<Operation, string>> => ({
  OPERATION_ISSUE: `issue ${taskNo}`,
  OPERATION_CANCEL: `cancel ${taskNo}`,
  OPERATION_CHANGE_DESTINATION: `change-destination ${taskNo} --to POINT`,
  OPERATION_SET_PRIORITY: `set-priority ${taskNo} --priority N --reason TEXT`,
  OPERATION_RETRY: `retry ${taskNo}${out ? " [--order-is-dead]" : ""} --reason TEXT`,
  OPERATION_FORCE_FINISH: `force-finish ${taskNo} [--at POINT] --reason TEXT`,
  OPERATION_FORCE_CANCEL: `force-cancel ${taskNo} [--at POINT] --reason TEXT`,
  OPERATION_RETRY_CALLBACK: `retry-callbacks ${taskNo} --reason TEXT`,
  OPERATION_STOP_CALLBACK: `resolve-callback ${taskNo} --step stop --reason TEXT`,
  OPERATION_CONFIRM_BY_HAND: `resolve-callback ${taskNo} --step confirm --event-id ${eventId} --reason TEXT`,
  OPERATION_RESUME_CALLBACK: `resolve-callback ${taskNo} --step resume --reason TEXT`,
  OPERATION_ANSWER_ACTION: `answer ${taskNo} (--allow | --redirect POINT) --reason TEXT`,
  OPERATION_RELEASE_CARRIER: `release-carrier ${taskNo} --reason TEXT`,
  OPERATION_ACKNOWLEDGE: `acknowledge ${taskNo} --reason TEXT`,
})

export const taskChoices = (task: Task): ReadonlyArray<string> => {
  const commands = commandsFor(task)
  const lines = task.allowedOperations.flatMap((operation) => commands[operation] ?? [])
  return lines.length > 0 ? ["What you can do:", ...lines.map((line) => plain(`  nl-task ${line}`))] : []
}

export const eventHeader = ["TIME", "EVENT", "STATUS", "BY", "MESSAGE"]

export const eventRow = ({ at, type, status, actor, message }: TaskEvent): Row => [
  timeText(at),
  type,
  statusText(status),
  actor,
  message,
]

export const pauseTable = (pauses: ReadonlyArray<ActivePause>): ReadonlyArray<string> =>
  table(
    ["PAUSED SYSTEM", "POINTS", "SINCE", "BY", "REASON"],
    pauses.map(({ scope, since, actor, reason }) => [
      scope?.externalSystem || "all",
      scope?.pointPrefix ? `${scope.pointPrefix}*` : "all",
      timeText(since),
      actor,
      reason,
    ]),
  )
