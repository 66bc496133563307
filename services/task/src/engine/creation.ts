import { limits } from "@nl-task/contracts"
import type { SqlError } from "@nl-task/sql"
import { Effect, Graph, Result } from "effect"
import { create } from "../lifecycle/decide.ts"
import { type Refusal, refusal } from "../lifecycle/refusal.ts"
import { outcomeOf, type Spec, type Task } from "../lifecycle/task.ts"
import type { Lookups } from "../store/lookups.ts"
import { contentKeyOf, requestKeyOf } from "../store/rows.ts"
import { nextIdOf } from "../store/site.ts"
import type { Batch } from "./batch.ts"

export interface NewTask {
  readonly spec: Omit<Spec, "id" | "taskNo" | "createdAt">
  readonly held: boolean
  readonly predecessorRequestId: string
  readonly actor: string
}

export interface Created {
  readonly task: Task
  readonly replayed: boolean
}

/** A refusal of the item at `index`. */
export interface ItemRefusal extends Refusal {
  readonly index: number
}

/** The ids of the tasks that new ones may repeat or follow. Tasks are added as the batch creates them. */
export interface Earlier {
  readonly byRequestKey: Map<string, number>
  readonly byContentKey: Map<string, number>
  readonly lastOnCarrier: Map<string, number>
  /** By predecessor, the successors that this batch has created. It learns of them only when the batch ends. */
  readonly newSuccessors: Map<number, number>
}

export const findEarlier = (lookups: Lookups, requests: ReadonlyArray<NewTask>): Effect.Effect<Earlier, SqlError> => {
  const requestKeys: Array<string> = []
  const contentKeys: Array<string> = []
  for (const { spec, predecessorRequestId } of requests) {
    if (spec.requestId) requestKeys.push(requestKeyOf(spec.ownerService, spec.requestId))
    else contentKeys.push(contentKeyOf(spec))
    if (predecessorRequestId) requestKeys.push(requestKeyOf(spec.ownerService, predecessorRequestId))
  }
  const carriers = [...new Set(requests.map(({ spec }) => spec.vehicleCode))]
  return Effect.map(lookups.earlier({ requestKeys, contentKeys, carriers }), (stored) => ({
    newSuccessors: new Map(),
    ...stored,
  }))
}

/** The stored tasks that a batch must hold before it creates these. */
export const relatedIds = (earlier: Earlier, requests: ReadonlyArray<NewTask>): ReadonlyArray<number> => [
  ...earlier.byRequestKey.values(),
  ...earlier.byContentKey.values(),
  ...requests.map(({ spec }) => spec.predecessorId).filter((id) => id !== 0),
]

/** The stored task that a request repeats, if it may be given again. */
const repeated = (batch: Batch, earlier: Earlier, { spec }: NewTask): Task | Refusal | undefined => {
  if (spec.requestId) {
    const task = batch.get(earlier.byRequestKey.get(requestKeyOf(spec.ownerService, spec.requestId)))
    if (!task || task.spec.fingerprint === spec.fingerprint) return task
    const message = `request_id ${spec.requestId} made task ${task.spec.taskNo} with other content; use a new request_id`
    return refusal("REQUEST_ID_REUSED", message, "request_id")
  }
  const task = batch.get(earlier.byContentKey.get(contentKeyOf(spec)))
  if (!task || task.status === "CANCELLED") return undefined
  if (task.status !== "FINISHED" && task.status !== "CANCEL_PENDING_EXTERNAL" && outcomeOf(task) !== "CANCEL")
    return task
  const message = `The identical task ${task.spec.taskNo} is ${task.status}; pass a request_id to repeat the move`
  return refusal("DUPLICATE_TASK", message, "request_id")
}

const checkPredecessor = (predecessor: Task | undefined, { spec, predecessorRequestId }: NewTask, added: number) => {
  const field = predecessorRequestId ? "predecessor_request_id" : "predecessor_id"
  if (predecessor?.spec.ownerService !== spec.ownerService) {
    return refusal(
      "TASK_NOT_FOUND",
      `${field}: ${spec.ownerService} has no task ${predecessorRequestId || spec.predecessorId}`,
      field,
    )
  }
  const { taskNo } = predecessor.spec
  if (outcomeOf(predecessor) === "CANCEL") {
    return refusal(
      "ILLEGAL_TRANSITION",
      `The predecessor ${taskNo} is ${predecessor.status}, so this task could never start`,
      field,
    )
  }
  if (predecessor.successors.length + added < limits.successors) return undefined
  return refusal(
    "LIMIT_REACHED",
    `The predecessor ${taskNo} cannot have more than ${limits.successors} successors`,
    field,
  )
}

interface Planned {
  readonly index: number
  readonly request: NewTask
  readonly id: number
  readonly ahead: number
  predecessorId: number
}

/** Stored tasks never wait for new ones, so a cycle can only be among these, and needs a step forward. */
const cycleIn = (planned: ReadonlyArray<Planned>): Planned | undefined => {
  const forward = planned.filter(({ id, predecessorId }) => predecessorId >= id)
  if (forward.length === 0) return undefined
  const firstId = planned[0]?.id ?? 0
  const graph = Graph.directed<Planned, undefined>((mutable) => {
    for (const task of planned) Graph.addNode(mutable, task)
    for (const { id, ahead, predecessorId } of planned) {
      for (const leader of [ahead, predecessorId]) {
        if (leader >= firstId) Graph.addEdge(mutable, id - firstId, leader - firstId, undefined)
      }
    }
  })
  const loops = new Set(Graph.stronglyConnectedComponents(graph).flatMap((nodes) => (nodes.length > 1 ? nodes : [])))
  return forward.find(({ id, predecessorId }) => predecessorId === id || loops.has(id - firstId))
}

const keyOf = ({ spec }: NewTask) =>
  spec.requestId ? `r${requestKeyOf(spec.ownerService, spec.requestId)}` : `c${contentKeyOf(spec)}`

/** Gives each request the id of its task, and changes nothing. */
const plan = (batch: Batch, earlier: Earlier, requests: ReadonlyArray<NewTask>) => {
  let nextId = nextIdOf(batch.site, batch.now)
  const fresh = new Map<string, Planned>()
  const lastOnCarrier = new Map<string, number>()
  const ids: Array<number> = []
  const refuse = (index: number, why: Refusal) => Result.fail<ItemRefusal>({ ...why, index })

  for (const [index, request] of requests.entries()) {
    const { vehicleCode, predecessorId, fingerprint, requestId } = request.spec
    const found = repeated(batch, earlier, request)
    if (found && "_tag" in found) return refuse(index, found)
    const twin = fresh.get(keyOf(request))
    if (twin && twin.request.spec.fingerprint !== fingerprint) {
      const message = `request_id ${requestId} is also that of item ${twin.index}, which has other content`
      return refuse(index, refusal("REQUEST_ID_REUSED", message, "request_id"))
    }
    const id = found?.spec.id ?? twin?.id ?? nextId++
    ids.push(id)
    if (found || twin) continue
    const ahead = lastOnCarrier.get(vehicleCode) ?? earlier.lastOnCarrier.get(vehicleCode) ?? 0
    lastOnCarrier.set(vehicleCode, id)
    fresh.set(keyOf(request), { index, request, id, ahead, predecessorId })
  }

  const planned = [...fresh.values()]
  const added = new Map<number, number>()
  for (const task of planned) {
    const { spec, predecessorRequestId } = task.request
    if (!predecessorRequestId && !spec.predecessorId) continue
    const key = requestKeyOf(spec.ownerService, predecessorRequestId)
    const item = fresh.get(`r${key}`)
    const stored = batch.get(spec.predecessorId || earlier.byRequestKey.get(key))
    task.predecessorId = item?.id ?? stored?.spec.id ?? 0
    const siblings = added.get(task.predecessorId) ?? earlier.newSuccessors.get(task.predecessorId) ?? 0
    const fault = item ? undefined : checkPredecessor(stored, task.request, siblings)
    if (fault) return refuse(task.index, fault)
    added.set(task.predecessorId, siblings + 1)
  }
  const looped = cycleIn(planned)
  if (!looped) return Result.succeed({ ids, planned })
  const message =
    "The task would wait for itself, through predecessors or the order of a carrier; list a carrier's tasks in the order of their moves"
  return refuse(looped.index, refusal("PREDECESSOR_CYCLE", message, "predecessor_request_id"))
}

/** Creates all of the tasks or none. */
export const createTasks = (
  batch: Batch,
  earlier: Earlier,
  requests: ReadonlyArray<NewTask>,
): Result.Result<ReadonlyArray<Created>, ItemRefusal> =>
  Result.map(plan(batch, earlier, requests), ({ ids, planned }) => {
    // A clock that steps back must not start a day's numbers again.
    const today = batch.policy.dayOf(batch.now)
    const day = today > batch.site.day ? today : batch.site.day
    let dayCount = day === batch.site.day ? batch.site.dayCount : 0
    for (const { request, id, ahead, predecessorId } of planned) {
      const taskNo = `T${day}${String(++dayCount).padStart(4, "0")}`
      const spec = { ...request.spec, id, taskNo, predecessorId, createdAt: batch.now }
      batch.add(create(spec, { held: request.held, ahead, actor: request.actor }, batch.factsFor(spec)))
      if (spec.requestId) earlier.byRequestKey.set(requestKeyOf(spec.ownerService, spec.requestId), id)
      earlier.byContentKey.set(contentKeyOf(spec), id)
      earlier.lastOnCarrier.set(spec.vehicleCode, id)
      if (predecessorId) earlier.newSuccessors.set(predecessorId, (earlier.newSuccessors.get(predecessorId) ?? 0) + 1)
    }
    const last = planned.at(-1)
    if (last) {
      const idLeadMs = Math.max(batch.site.idLeadMs, Math.ceil(last.id / 1000) - batch.now)
      batch.site = { ...batch.site, lastId: last.id, idLeadMs, day, dayCount }
    }
    const isNew = new Set(planned.map(({ index }) => index))
    return ids.map((id, index) => ({ task: batch.get(id) as Task, replayed: !isNew.has(index) }))
  })
