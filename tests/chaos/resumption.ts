import { eventually } from "../support/index.ts"
import type { Clients, Journey } from "./load.ts"
import { type ChaosSite, listTasks } from "./site.ts"

/** The states in which a task waits for a call of a replica, given an owner on a synchronous channel. */
const calling = { ownerService: "WMS", statuses: ["TASK_STATUS_ISSUING", "TASK_STATUS_FINISHED_CALLBACK_PENDING"] }

/**
 * Kills or freezes a replica of a site that is busy but whole, and leaves it so until the others have taken over.
 * Its calls are held up just before, so that it certainly has leases, and fresh ones. All journeys are the WMS's.
 */
export const measureResumption = async (
  site: ChaosSite,
  clients: Clients,
  [probe, ...journeys]: ReadonlyArray<Journey>,
  fault: "kill" | "freeze",
) => {
  const [victim, survivor] = site.replicas
  const links = [victim.links.WMS, victim.links.RCS]
  const [opened] = await clients.open("WMS", [{ ...probe, cancel: undefined }])
  const load = clients.run(journeys, 1500)
  await Bun.sleep(1000)
  for (const link of links) link.hang()
  await Bun.sleep(250)

  const struckAt = performance.now()
  await victim[fault]()
  const secondsUntil = async (id: string, hasResumed: (task) => boolean) => {
    await eventually(async () => hasResumed(await survivor.get(id)), { timeoutMs: 120_000, intervalMs: 200 })
    return (performance.now() - struckAt) / 1000
  }
  const [newWork, leased] = await Promise.all([
    clients
      .send(opened, survivor.call)
      .then(([id]) => secondsUntil(id, ({ status }) => !/CREATED|READY|ISSUING/.test(status))),
    listTasks(survivor.call, calling).then((tasks) =>
      Promise.all(tasks.map(({ id, status }) => secondsUntil(id, (task) => task.status !== status))),
    ),
  ])

  for (const link of links) link.resume()
  await victim[fault === "kill" ? "start" : "thaw"]()
  await load
  const round = (seconds: number) => Number(seconds.toFixed(1))
  return {
    fault,
    "new work (s)": round(newWork),
    "calls in flight": leased.length,
    "the last of them (s)": round(Math.max(0, ...leased)),
  }
}
