import { GetOverviewResponse, type Peer } from "@nl-task/contracts"
import { Effect, Number as Num } from "effect"
import { Command } from "effect/cli"
import { clientFlags, withService } from "../connection.ts"
import { described } from "../describe.ts"
import { jsonLine, print } from "../output.ts"
import { pauseTable } from "../task-view.ts"
import { ageText, counted, sections, statusText, table, timeText } from "../text.ts"

const peerTable = (title: string, peers: ReadonlyArray<Peer>) =>
  table(
    [title, "VIA", "HEALTH", "OPEN", "BACKLOG", "IN FLIGHT", "LAST ERROR"],
    peers.map((peer) => [
      peer.name,
      peer.kind,
      peer.health.replace("PEER_HEALTH_", "").replace("UNSPECIFIED", "not called yet"),
      peer.openTasks,
      peer.backlog,
      peer.callsInFlight,
      peer.lastError,
    ]),
  )

const lastHour = ({ throughput }: GetOverviewResponse) => {
  const finished = Num.sumAll(throughput.map((minute) => minute.finished))
  const cancelled = Num.sumAll(throughput.map((minute) => minute.cancelled))
  const seconds = Num.sumAll(throughput.map((minute) => minute.finished * minute.meanCycleSeconds))
  const cycle = finished > 0 ? `, ${(seconds / finished).toFixed(1)} s from creation to FINISHED on average` : ""
  return `Last hour: ${finished} finished, ${cancelled} cancelled${cycle}`
}

/** What needs a person comes first. */
const overviewLines = (site: GetOverviewResponse) =>
  sections(
    [
      site.attentionCount > 0
        ? `Attention: ${counted(site.attentionCount, "task")}. See "nl-task list --attention".`
        : "No task needs attention.",
    ],
    pauseTable(site.pauses),
    table(
      [`NOTICE (${site.noticeCount})`, "TIME", "SYSTEM", "MESSAGE"],
      site.notices.map(({ id, at, externalSystem, message }) => [id, timeText(at), externalSystem, message]),
    ),
    table(
      ["STATUS", "TASKS", "OLDEST"],
      site.statuses
        .filter(({ count }) => count > 0)
        .map(({ status, count, oldestCreatedAt }) => [statusText(status), count, ageText(oldestCreatedAt, site.now)]),
    ),
    peerTable("OWNER", site.owners),
    peerTable("SYSTEM", site.externalSystems),
    [lastHour(site)],
  )

export const overview = Command.make("overview", { client: clientFlags }, ({ client }) =>
  withService(client, (service) =>
    Effect.flatMap(service.getOverview({}), (site) =>
      print(client.json ? [jsonLine(GetOverviewResponse.toJSON(site))] : overviewLines(site)),
    ),
  ),
).pipe(
  described("Show what needs attention, counts by status, and the health of owners and systems", {
    examples: { "On the service's own machine": "overview --config nl-task.yaml" },
  }),
)
