import { awaitsCarrier, isPausedBy, needsOf, type PauseScope, pauseResource } from "./claims.ts"
import type { Task } from "./task.ts"

export interface Limits {
  /** Infinity for a resource without a cap. */
  readonly capOf: (resource: string) => number
  readonly pauses: ReadonlyArray<PauseScope>
}

export interface Verdict {
  readonly task: Task
  /** Empty if the task may be dispatched. */
  readonly blockedBy: ReadonlyArray<string>
}

export const isCandidate = (task: Task, now: number): boolean =>
  task.status === "READY" && task.system.dueAt <= now && !awaitsCarrier(task)

export const byUrgency = (a: Task, b: Task): number => b.spec.priority - a.spec.priority || a.spec.id - b.spec.id

/**
 * Picks what may be dispatched: higher priority first, then age. `claims` counts the moves that take up a resource.
 *
 * A blocked task keeps every cap that has ever stopped it, and is looked at again only when all of them have room.
 * That set can only grow, so a task changes queue a few times at most, however its caps fill and empty in turn.
 */
export const admit = (
  candidates: ReadonlyArray<Task>,
  claims: (resource: string) => number,
  limits: Limits,
): ReadonlyArray<Verdict> => {
  const taken = new Map<string, number>()
  return candidates.toSorted(byUrgency).map((task) => {
    const pause = limits.pauses.find((scope) => isPausedBy(task, scope))
    if (pause) return { task, blockedBy: [pauseResource(pause)] }
    if (task.admitted) return { task, blockedBy: [] }

    const capped = needsOf(task).filter((resource) => limits.capOf(resource) < Infinity)
    const isFull = (resource: string) => claims(resource) + (taken.get(resource) ?? 0) >= limits.capOf(resource)
    if (capped.some(isFull)) {
      return { task, blockedBy: capped.filter((resource) => isFull(resource) || task.blockedBy.includes(resource)) }
    }
    for (const resource of capped) taken.set(resource, (taken.get(resource) ?? 0) + 1)
    return { task, blockedBy: [] }
  })
}
