import { hasClaims, systemResource } from "../lifecycle/claims.ts"
import { isFinal } from "../lifecycle/task.ts"
import { bucketOf, type Minute, type Site } from "../store/site.ts"
import type { TaskChange } from "../store/store.ts"

export const minuteOf = (time: number): number => time - (time % 60_000)

export const addTo = (tally: Record<string, number>, key: string, by: number): void => {
  const total = (tally[key] ?? 0) + by
  if (total === 0) delete tally[key]
  else tally[key] = total
}

/** Brings the site's counts in line with a batch. Gives any minute that has ended, to be stored by itself. */
export const recount = (site: Site, changes: ReadonlyArray<TaskChange>, now: number) => {
  const tally = { ...site.tally }
  const moves = { ...site.moves }
  const hasEnded = minuteOf(now) > site.minute.minute
  const minute = hasEnded ? { minute: minuteOf(now), finished: 0, cancelled: 0, cycle_ms: 0 } : { ...site.minute }
  let { attention } = site

  for (const { before, task } of changes) {
    attention += Number(task.attention !== null) - Number(Boolean(before?.attention))
    const claimed = Number(hasClaims(task)) - Number(before !== undefined && hasClaims(before))
    if (claimed !== 0) addTo(moves, systemResource(task.spec.externalSystem), claimed)
    if (before?.status === task.status) continue
    if (before) addTo(tally, bucketOf(before), -1)
    addTo(tally, bucketOf(task), 1)
    if (!isFinal(task.status)) continue
    if (task.status === "CANCELLED") minute.cancelled++
    else {
      minute.finished++
      minute.cycle_ms += now - task.spec.createdAt
    }
  }
  const minutes: Array<Minute> = hasEnded && site.minute.finished + site.minute.cancelled > 0 ? [site.minute] : []
  return { site: { ...site, tally, moves, attention, minute }, minutes }
}
