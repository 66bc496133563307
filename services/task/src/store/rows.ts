import { Struct } from "effect"
import { hasClaims, pointsOf } from "../lifecycle/claims.ts"
import type { Rules } from "../lifecycle/rules.ts"
import { type HistoryEvent, idle, initial, type Spec, type Task } from "../lifecycle/task.ts"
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

/** Gives the fields of an object that differ from these. */
const differing = (defaults: object) => {
  const fields = Object.entries(defaults).map(([key, value]) => ({ key, value }))
  return (object: object) => {
    const changed: Record<string, unknown> = {}
    for (const { key, value } of fields) {
      const now = (object as typeof changed)[key]
      if (now !== value) changed[key] = now
    }
    return changed
  }
}

const changedState = differing(Struct.omit(initial, ["resultPayload"]))
const changedWork = differing(idle)

/** Only what differs from a new task's state, so that a later release can add fields without a migration. */
const stateText = (task: Task) => {
  const state = changedState(task)
  if (task.system !== idle) state["system"] = changedWork(task.system)
  if (task.owner !== idle) state["owner"] = changedWork(task.owner)
  if (task.blockedBy.length === 0) state["blockedBy"] = undefined
  return JSON.stringify(state)
}

export const stateRow = (task: Task, rules: Rules): Tables["task_state"] => {
  const { spec } = task
  const system = placeOf(task, "system", rules)
  const owner = placeOf(task, "owner", rules)
  const isBlocked = task.blockedBy.length > 0
  const [start, end, redirect] = hasClaims(task) ? pointsOf(task) : []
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

export const taskOf = (row: StoredTask): Task => {
  const state = JSON.parse(row.state)
  return {
    ...initial,
    ...state,
    system: state.system ? { ...idle, ...state.system } : idle,
    owner: state.owner ? { ...idle, ...state.owner } : idle,
    resultPayload: row.result_payload ?? "",
    spec: {
      ...JSON.parse(row.spec),
      requestPayload: row.request_payload ?? "",
      dispatchPayload: row.dispatch_payload ?? "",
    },
  }
}

export interface StoredEvent extends HistoryEvent {
  readonly sequence: number
  readonly taskId: number
  readonly at: number
}

export const eventsOf = ({ sequence, task_id, at, events }: Tables["task_event"]): ReadonlyArray<StoredEvent> => {
  const list: ReadonlyArray<HistoryEvent> = JSON.parse(events)
  return list.map((event, index) => ({ ...event, sequence: sequence - list.length + 1 + index, taskId: task_id, at }))
}
