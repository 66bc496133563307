import { styleText } from "node:util"
import { ListTaskEventsRequest, type Task, type TaskEvent, TaskStatus } from "@nl-task/contracts"
import { Console, Effect } from "effect"
import type { Books } from "./owner.ts"
import { formats } from "./simulator.ts"
import type { Site } from "./site.ts"

type Row = ReadonlyArray<string>

export const printHeading = (text: string) => Console.log(`\n${styleText("bold", text)}`)

const printTable = (rows: ReadonlyArray<Row>) => {
  const widthOf = (column: number) => Math.max(...rows.map((row) => Bun.stringWidth(row[column] ?? "")))
  const pad = (cell: string, column: number) => cell + " ".repeat(widthOf(column) - Bun.stringWidth(cell))
  return Console.log(rows.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd()).join("\n"))
}

const dim = (text: string) => styleText("dim", text)

export const printSite = ({ service, lms, wms, simulator }: Site, callbackType: string) =>
  printTable([
    ["nl-task", service.grpc, dim(`gRPC; HTTP on ${service.http}; calls owners back by ${callbackType}`)],
    ["LMS", lms.http, dim("owner of inbounds")],
    ["WMS", wms.http, dim("owner of outbounds")],
    ...Object.entries(formats).map(([name, driver]) => [
      name,
      simulator.addresses[name] ?? "",
      dim(`simulated fleet, on the ${driver} driver`),
    ]),
  ])

const palletRows = (owner: string, { pallets, orders }: Books) =>
  pallets.map(({ code, point }) => {
    const order = orders.find(({ pallet }) => pallet === code)
    return [owner, code, point ?? "lost", order ? `${order.bizId} to ${order.destination}` : "", order?.status ?? ""]
  })

export const printBooks = Effect.fnUntraced(function* (site: Site) {
  const [lms, wms] = [yield* site.lms.books, yield* site.wms.books]
  yield* printTable([["owner", "pallet", "at", "order"].map(dim), ...palletRows("LMS", lms), ...palletRows("WMS", wms)])
  yield* Console.log()
  yield* printTable([
    ["stock", "available", "reserved", "shipped"].map(dim),
    ...(wms.stock ?? []).map(({ sku, available, reserved, shipped }) =>
      [sku, available, reserved, shipped].map(String),
    ),
  ])
})

const colourOf = ({ status, type }: TaskEvent) => {
  if (type.endsWith("FAILED")) return "red"
  return status === TaskStatus.FINISHED ? "green" : status === TaskStatus.CANCELLED ? "yellow" : "cyan"
}

export const printTimeline = Effect.fnUntraced(function* ({ api }: Site, task: Task) {
  const { events } = yield* api.listTaskEvents(ListTaskEventsRequest.create({ taskId: task.id }))
  const route = `${task.startPointCode} → ${task.endPointCode}`
  yield* Console.log(
    `  ${task.taskNo}: ${task.vehicleCode}, ${route}, by ${task.externalSystem} for ${task.ownerService}`,
  )
  yield* printTable(
    events.map((event, index) => [
      dim(`${Number(event.at) - Number(task.createdAt)} ms`.padStart(9)),
      event.status === events[index - 1]?.status
        ? ""
        : styleText(colourOf(event), event.status.replace("TASK_STATUS_", "")),
      styleText(event.type.endsWith("FAILED") ? "red" : [], event.type.toLowerCase().replaceAll("_", " ")) +
        dim(event.message && `: ${event.message}`),
    ]),
  )
})
