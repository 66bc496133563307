import type { Pause } from "../lifecycle/claims.ts"
import type { Status, Task } from "../lifecycle/task.ts"

/** The tasks that became final in one minute. */
export interface Minute {
  readonly minute: number
  readonly finished: number
  readonly cancelled: number
  /** The sum over the finished ones. */
  readonly cycle_ms: number
}

/** What belongs to no task. Every commit reads and writes it under the lock, so its counts are exact. */
export interface Site {
  /** Rises with every commit, which tells a writer whether another has been at work. */
  readonly revision: number
  readonly lastId: number
  /** How far an id has ever been ahead of its task's creation: in a large batch, or after the clock stepped back. */
  readonly idLeadMs: number
  readonly lastSequence: number
  /** The date and the counter of the latest task number. */
  readonly day: string
  readonly dayCount: number
  /** How many tasks each bucket holds. */
  readonly tally: Readonly<Record<string, number>>
  /** How many moves take up each external system, by its resource. */
  readonly moves: Readonly<Record<string, number>>
  readonly attention: number
  readonly pauses: ReadonlyArray<Pause>
  readonly minute: Minute
  /** The callback channel that each owner had at the last start. */
  readonly channels: Readonly<Record<string, string>>
  /** A digest of the rules at the last start. */
  readonly rules: string
  /** Set by the first commit of a restore and cleared by its last. */
  readonly restoring?: true | undefined
}

const empty: Site = {
  revision: 0,
  lastId: 0,
  idLeadMs: 0,
  lastSequence: 0,
  day: "",
  dayCount: 0,
  tally: {},
  moves: {},
  attention: 0,
  pauses: [],
  minute: { minute: 0, finished: 0, cancelled: 0, cycle_ms: 0 },
  channels: {},
  rules: "",
}

export const parseSite = (text: string): Site => ({ ...empty, ...JSON.parse(text) })

/** From the clock, in microseconds, so that no id comes again after a restore or on a fresh database. */
export const nextIdOf = ({ lastId }: Site, now: number): number => Math.max(lastId + 1, now * 1000)

export const bucketOf = ({ status, spec }: Task): string => `${status}/${spec.ownerService}/${spec.externalSystem}`

export interface Bucket {
  readonly key: string
  readonly status: Status
  readonly ownerService: string
  readonly externalSystem: string
  readonly count: number
}

export const bucketsOf = (site: Site): ReadonlyArray<Bucket> =>
  Object.entries(site.tally).map(([key, count]) => {
    const [status, ownerService, externalSystem] = key.split("/") as [Status, string, string]
    return { key, status, ownerService, externalSystem, count }
  })
