import type { GetOverviewResponse } from "@nl-task/contracts"
import { Effect, Metric, Option } from "effect"
import { PrometheusMetrics } from "effect/observability"

const gauges = {
  nl_task_ready: "1 while the service can do its work",
  nl_task_tasks: "Tasks by status, in the whole site",
  nl_task_oldest_task_age_seconds: "Since the creation of the oldest task in each open status",
  nl_task_attention: "Tasks and notices that need a person",
  nl_task_pauses: "Pauses in force",
  nl_task_callback_backlog: "Callbacks that an owner has not confirmed",
  nl_task_dispatch_backlog: "READY tasks of an external system",
  nl_task_peer_failing: "1 if this replica's latest call to the peer failed",
  nl_task_calls_in_flight: "This replica's open calls to the peer",
  process_resident_memory_bytes: "Resident memory",
}

const set = (name: keyof typeof gauges, value: number, attributes: Record<string, string> = {}) =>
  Metric.update(Metric.gauge(name, { description: gauges[name], attributes }), value)

function* siteGauges(site: GetOverviewResponse) {
  for (const { status: name, count, oldestCreatedAt } of site.statuses) {
    const status = name.replace("TASK_STATUS_", "")
    yield set("nl_task_tasks", count, { status })
    if (status === "FINISHED" || status === "CANCELLED") continue
    yield set(
      "nl_task_oldest_task_age_seconds",
      oldestCreatedAt ? (Number(site.now) - Number(oldestCreatedAt)) / 1000 : 0,
      { status },
    )
  }
  yield set("nl_task_attention", site.attentionCount + site.noticeCount)
  yield set("nl_task_pauses", site.pauses.length)
  for (const { name, backlog } of site.owners) yield set("nl_task_callback_backlog", backlog, { owner: name })
  for (const { name, backlog } of site.externalSystems) yield set("nl_task_dispatch_backlog", backlog, { system: name })
  for (const [side, peers] of [
    ["owner", site.owners],
    ["system", site.externalSystems],
  ] as const) {
    for (const { name: peer, health, callsInFlight } of peers) {
      yield set("nl_task_peer_failing", Number(health === "PEER_HEALTH_FAILING"), { side, peer })
      yield set("nl_task_calls_in_flight", callsInFlight, { side, peer })
    }
  }
}

/** Prometheus text. Without an overview, as while the database is down, the site's gauges keep their last values. */
export const scrape = (overview: Option.Option<GetOverviewResponse>, isReady: boolean): Effect.Effect<string> =>
  Effect.all(
    [
      set("nl_task_ready", Number(isReady)),
      set("process_resident_memory_bytes", process.memoryUsage.rss()),
      ...Option.toArray(overview).flatMap((site) => [...siteGauges(site)]),
    ],
    { discard: true },
  ).pipe(Effect.andThen(PrometheusMetrics.format()))
