import { hasClaims, pointsOf } from "../lifecycle/claims.ts"
import type { Rules } from "../lifecycle/rules.ts"
import { type HistoryEvent, initial, type Spec, type State, type Task } from "../lifecycle/task.ts"
import { placeOf, rankOfPriority, waitQueueOf } from "./queues.ts"
import { bucketOf } from "./site.ts"
import type { Tables } from "./tables.ts"

export const requestKeyOf = (ownerService: string, requestId: string): string => `${ownerService}/${requestId}`

/** Led by the business id, which tends to rise: a bare digest would touch a random index page for every task. */
export const contentKeyOf = ({ bizId, fingerprint }: Pick<Spec, "bizId" | "fingerprint">): string =>
  `${bizId}/${fingerprint}`

export const taskRow = (spec: Spec): Tables["task"] => ({
  id: spec.id,
  task_no: spec.taskNo,
  request_key: spec.requestId === "" ? undefined : requestKeyOf(spec.ownerService, spec.requestId),
  content_key: contentKeyOf(spec),
  biz_type: spec.bizType,
  biz_id: spec.bizId,
  vehicle_code: spec.vehicleCode,
  start_point: spec.startPointCode,
  end_point: spec.endPointCode,
  spec: JSON.stringify({ ...spec, requestPayload: undefined, dispatchPayload: undefined }),
  request_payload: spec.requestPayload,
  dispatch_payload: spec.dispatchPayload,
})

const stateKeys = (Object.keys(initial) as Array<keyof State>).filter((key) => key !== "resultPayload")

/** Only what differs from a new task's state, so that a later release can add fields without a migration. */
const stateText = (task: Task) => {
  const changed: Partial<Record<keyof State, unknown>> = {}
  for (const key of stateKeys) if (task[key] !== initial[key]) changed[key] = task[key]
  return JSON.stringify(changed)
}

export const stateRow = (task: Task, rules: Rules): Tables["task_state"] => {
  const { spec } = task
  const system = placeOf(task, "system", rules)
  const owner = placeOf(task, "owner", rules)
  const isBlocked = task.blockedBy.length > 0
  const claimed = hasClaims(task)
  const [start, end, redirect] = claimed ? pointsOf(task) : []
  return {
    id: spec.id,
    bucket: bucketOf(task),
    attention: task.attention ? 1 : undefined,
    wake_at: task.wakeAt || undefined,
    system_queue: system?.queue,
    wait_queue: isBlocked ? waitQueueOf(task.blockedBy) : undefined,
    system_rank: isBlocked ? rankOfPriority(task) : system?.rank,
    owner_queue: owner?.queue,
    owner_rank: owner?.rank,
    claim_carrier: task.holdsCarrier ? spec.vehicleCode : undefined,
    claim_system: claimed ? spec.externalSystem : undefined,
    claim_start: start,
    claim_end: end,
    claim_redirect: redirect,
    state: stateText(task),
    result_payload: task.resultPayload,
  }
}

export interface StoredTask {
  readonly spec: string
  readonly state: string
  readonly request_payload?: string
  readonly dispatch_payload?: string
  readonly result_payload?: string
}

export const taskOf = (row: StoredTask): Task => ({
  ...initial,
  ...JSON.parse(row.state),
  resultPayload: row.result_payload ?? "",
  spec: {
    ...JSON.parse(row.spec),
    requestPayload: row.request_payload ?? "",
    dispatchPayload: row.dispatch_payload ?? "",
  },
})

export interface StoredEvent extends HistoryEvent {
  readonly sequence: number
  readonly taskId: number
  readonly at: number
}

export const eventsOf = ({ sequence, task_id, at, events }: Tables["task_event"]): ReadonlyArray<StoredEvent> => {
  const list: ReadonlyArray<HistoryEvent> = JSON.parse(events)
  return list.map((event, index) => ({ ...event, sequence: sequence - list.length + 1 + index, taskId: task_id, at }))
}
