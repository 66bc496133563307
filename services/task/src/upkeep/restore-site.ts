import { DateTime, Effect } from "effect"
import type { Settings } from "../config/settings.ts"
import type { Job } from "../engine/job.ts"
import { siteEvent } from "../engine/jobs.ts"
import { applyToAll, checkPeersRemain } from "../engine/reconfigure.ts"
import { openStatuses } from "../lifecycle/task.ts"
import { everything } from "../store/filter.ts"
import { Store } from "../store/store.ts"
import { quietWriter } from "./quiet-writer.ts"

const msSinceMidnight = (now: number, timeZone: string | undefined) => {
  const zoned = DateTime.makeZonedUnsafe(now, { timeZone: timeZone ?? DateTime.zoneMakeLocal() })
  return now - DateTime.toEpochMillis(DateTime.startOf(zoned, "day"))
}

/** Nobody knows how far the counters had come when the database was lost, but none runs faster than the clock. */
const beginJob = (settings: Settings["Service"], actor: string): Job<void> => ({
  run: (batch) => {
    const { site, now } = batch
    const pastClock = (counter: number) => Math.max(counter, now * 1000)
    const today = batch.policy.dayOf(now)
    const dayCount = Math.max(today > site.day ? 0 : site.dayCount, msSinceMidnight(now, settings["time-zone"]))
    const reason = "Restored from a backup"
    const pause = { externalSystem: "", pointPrefix: "", actor, reason, since: now }
    batch.site = {
      ...site,
      restoring: true,
      revision: pastClock(site.revision),
      lastId: pastClock(site.lastId),
      lastSequence: pastClock(site.lastSequence),
      day: today > site.day ? today : site.day,
      dayCount,
      pauses: [...site.pauses.filter(({ externalSystem, pointPrefix }) => externalSystem || pointPrefix), pause],
    }
    batch.siteEvents.push(siteEvent("RESTORED", `${reason}; the site is paused`, actor))
    return () => {}
  },
})

const endJob: Job<void> = {
  run: (batch) => {
    batch.site = { ...batch.site, restoring: undefined }
    return () => {}
  },
}

/**
 * Makes an old copy of a site safe to serve: paused, and with every task that has no outcome FAILED and out. Gives
 * how many those are. Between its first commit and its last, `serve` refuses the database.
 */
export const restoreSite = Effect.fnUntraced(function* (settings: Settings["Service"], url: string, actor: string) {
  const store = yield* Store.open(url)
  const writer = yield* quietWriter(settings, store)
  yield* writer.submit(beginJob(settings, actor))
  // Only now, so that a database which fails this check is not served either.
  yield* checkPeersRemain(settings, yield* store.site)
  const parked = yield* applyToAll(store, writer, { ...everything, statuses: openStatuses }, { _tag: "Restore" })
  yield* writer.submit(endJob)
  return parked
}, Effect.scoped)
