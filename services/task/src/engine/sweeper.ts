import { Clock, Effect } from "effect"
import { resourcesOf } from "../store/queues.ts"
import type { Site } from "../store/site.ts"
import type { Store } from "../store/store.ts"
import { roomFor } from "./admission.ts"
import { commandsJob } from "./jobs.ts"
import type { Lanes } from "./lanes.ts"
import type { Policy } from "./policy.ts"
import type { Waiters } from "./waiters.ts"
import type { Writer } from "./writer.ts"

const mostWoken = 500

/**
 * Finds what no commit of this replica has in hand: retries, expired leases, silent systems, timers, and what another
 * replica left. It only reads, and takes the writer's lock only when there is something to do.
 */
export const makeSweep = (parts: {
  readonly store: Store["Service"]
  readonly policy: Policy
  readonly lanes: Lanes
  readonly writer: Writer
  readonly waiters: Waiters
  readonly intervalMs: number
  readonly onSite: (site: Site) => void
}) => {
  const queuesChecked = { at: -Infinity, revision: -1 }
  const checkQueuesMs = parts.intervalMs * 5
  return Effect.gen(function* () {
    const { store, lanes, writer, waiters } = parts
    const { lookups } = store
    const now = yield* Clock.currentTimeMillis
    const site = yield* store.site
    parts.onSite(site)

    for (const task of yield* lookups.tasks(waiters.waitingSince(now - parts.intervalMs), { payloads: "small" }))
      waiters.changed(task, { read: true })

    for (const lane of lanes.all) {
      for (const queue of lane.queues) if ((yield* lookups.due(queue, now, 1)).length > 0) lane.backlog.add(queue)
    }

    // The commit that frees a cap wakes its queues. This is for one that died before it was through with them.
    if (now >= queuesChecked.at + checkQueuesMs && site.revision !== queuesChecked.revision) {
      const waitQueues = yield* lookups.waitQueues
      const claims = yield* lookups.claims([...new Set(waitQueues.flatMap(resourcesOf))], site)
      const limits = { capOf: parts.policy.capOf, pauses: site.pauses }
      const hasRoom = waitQueues.some((queue) => roomFor(queue, (resource) => claims.get(resource) ?? 0, limits) > 0)
      if (hasRoom) writer.state.mayUnblock = true
      Object.assign(queuesChecked, { at: now, revision: hasRoom ? -1 : site.revision })
    }
    if (writer.state.mayUnblock || writer.state.failure || lanes.all.some((lane) => lane.canTakeMore)) writer.wake()

    const woken = yield* lookups.woken(now, mostWoken)
    if (woken.length > 0) yield* writer.submit(commandsJob(woken, { _tag: "Tick" }))
    return { hasMore: woken.length === mostWoken }
  })
}
