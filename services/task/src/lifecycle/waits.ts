import { awaitsCarrier, parseResource } from "./claims.ts"
import { callbackAwaitsPredecessor } from "./owed.ts"
import { isCallbackPending, type Task } from "./task.ts"

export interface Wait {
  readonly kind:
    | "HOLD"
    | "TIME"
    | "PREDECESSOR"
    | "CARRIER"
    | "POINT_CAP"
    | "SYSTEM_CAP"
    | "PAUSE"
    | "SYSTEM"
    | "OWNER"
    | "OPERATOR"
  readonly subject: string
}

const kindOfResource = { point: "POINT_CAP", system: "SYSTEM_CAP", pause: "PAUSE" } as const

const wait = (kind: Wait["kind"], subject: string | number = ""): Wait => ({ kind, subject: String(subject) })

/** What keeps a task from moving on. Every open task names something. */
export const waitsOf = (task: Task): ReadonlyArray<Wait> => {
  const { spec, status } = task
  const system = wait("SYSTEM", spec.externalSystem)
  const owner = wait("OWNER", spec.ownerService)
  const predecessor = wait("PREDECESSOR", spec.predecessorId)
  if (status === "CREATED") {
    const waits: Array<Wait> = []
    if (task.held) waits.push(wait("HOLD"))
    if (spec.notBefore > task.updatedAt) waits.push(wait("TIME", new Date(spec.notBefore).toISOString()))
    if (task.predecessor === "open" || (task.predecessor === "moved" && spec.startAfter === "FINISHED")) {
      waits.push(predecessor)
    }
    return waits
  }
  if (status === "READY") {
    if (awaitsCarrier(task)) return [wait("CARRIER", task.ahead)]
    if (task.blockedBy.length === 0) return [system]
    return task.blockedBy.map(parseResource).map(({ kind, name }) => wait(kindOfResource[kind], name))
  }
  if (isCallbackPending(status)) {
    if (task.quietAt !== 0 || task.redirect) return [wait("OPERATOR")]
    return [callbackAwaitsPredecessor(task) ? predecessor : owner]
  }
  if (status === "FAILED" || task.lost) return [wait("OPERATOR")]
  if (task.gate?.answer.decision === "WAIT") return [owner]
  return task.out ? [system] : []
}
