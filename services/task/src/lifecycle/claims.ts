import type { Task } from "./task.ts"

export interface Pause {
  /** "" matches every task. */
  readonly externalSystem: string
  readonly pointPrefix: string
  readonly actor: string
  readonly reason: string
  readonly since: number
}
export type PauseScope = Pick<Pause, "externalSystem" | "pointPrefix">

// A resource is what can keep a READY task back, spelt "<kind>:<name>".
export const pointResource = (pointCode: string): string => `point:${pointCode}`
export const systemResource = (system: string): string => `system:${system}`
export const pauseResource = ({ externalSystem, pointPrefix }: PauseScope): string =>
  `pause:${externalSystem || "*"}/${pointPrefix}*`

export const parseResource = (resource: string) => {
  const colon = resource.indexOf(":")
  return { kind: resource.slice(0, colon) as "point" | "system" | "pause", name: resource.slice(colon + 1) }
}

/** The points that a move takes up, each once: its start, its end, and a new end that is being asked for. */
export const pointsOf = ({ spec: { startPointCode, endPointCode }, redirect }: Task): ReadonlyArray<string> => {
  const points = endPointCode === startPointCode ? [startPointCode] : [startPointCode, endPointCode]
  return redirect && !points.includes(redirect.pointCode) ? [...points, redirect.pointCode] : points
}

export const needsOf = (task: Task): ReadonlyArray<string> => [
  systemResource(task.spec.externalSystem),
  ...pointsOf(task).map(pointResource),
]

/** Claims last from admission to the physical outcome, so that a dead owner never fills a cap. */
export const hasClaims = (task: Task): boolean => task.admitted || task.out

export const claimsOf = (task: Task): ReadonlyArray<string> => (hasClaims(task) ? needsOf(task) : [])

/**
 * Whether an earlier task of the carrier must end first. A predecessor that has delivered hands the carrier on;
 * it was admitted itself, so nothing further ahead can be moving.
 */
export const awaitsCarrier = ({ ahead, spec, predecessor }: Task): boolean =>
  ahead !== 0 && !(ahead === spec.predecessorId && predecessor === "moved")

export const isPausedBy = ({ spec }: Task, { externalSystem, pointPrefix }: PauseScope): boolean =>
  (externalSystem === "" || externalSystem === spec.externalSystem) &&
  (spec.startPointCode.startsWith(pointPrefix) || spec.endPointCode.startsWith(pointPrefix))
