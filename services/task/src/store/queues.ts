import { dueAt } from "../lifecycle/owed.ts"
import type { Rules } from "../lifecycle/rules.ts"
import type { Side, Task } from "../lifecycle/task.ts"

/** Where a task stands in line for a call. It is due once `rank` is not after now. */
export interface Place {
  readonly queue: string
  readonly rank: number
}

const queueOf = (kind: "owner" | "follow" | "dispatch", peer: string) => `${kind}:${peer}`

export const isDispatchQueue = (queue: string): boolean => queue.startsWith("dispatch:")

/** The queues of one peer, in the order in which they are served: a cancel must not wait for a wave of dispatches. */
export const queuesOf = (side: Side, peer: string): ReadonlyArray<string> =>
  side === "owner" ? [queueOf("owner", peer)] : [queueOf("follow", peer), queueOf("dispatch", peer)]

/** Before any time, so that one index serves both "due first" and "most urgent first". */
export const rankOfPriority = ({ spec }: Task): number => -spec.priority - 2 ** 31

export const placeOf = (task: Task, side: Side, rules: Rules): Place | undefined => {
  const rank = dueAt(task, side, rules)
  if (rank === undefined) return undefined
  if (side === "owner") return { queue: queueOf("owner", task.spec.ownerService), rank }
  if (task.status === "READY")
    return { queue: queueOf("dispatch", task.spec.externalSystem), rank: rankOfPriority(task) }
  return { queue: queueOf("follow", task.spec.externalSystem), rank }
}

/** Blocked tasks wait in one queue for each set of resources. */
export const waitQueueOf = (blockedBy: ReadonlyArray<string>): string => JSON.stringify(blockedBy)
export const resourcesOf = (waitQueue: string): ReadonlyArray<string> => JSON.parse(waitQueue)
