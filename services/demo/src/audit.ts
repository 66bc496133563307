import type { Task } from "@nl-task/contracts"
import { Effect } from "effect"
import type { Books } from "./owner.ts"
import type { Ledger } from "./simulator.ts"
import { caps, type Load, type Site, transferPoints } from "./site.ts"
import { isFinal, listTasks } from "./tasks.ts"

/** What each party says of a site that has come to rest. */
export interface Records {
  readonly tasks: ReadonlyArray<Task>
  readonly books: { readonly LMS: Books; readonly WMS: Books }
  readonly ledger: Ledger
  readonly loads: ReadonlyArray<Load>
}

export const readRecords = (site: Site) =>
  Effect.all({
    tasks: listTasks(site),
    books: Effect.all({ LMS: site.lms.books, WMS: site.wms.books }),
    ledger: site.simulator.ledger,
    loads: Effect.succeed(site.loads),
  })

/** Null for a pallet that was left on a vehicle or in an aisle, which the books must show as lost. */
const placeOf = ({ carriers }: Ledger, pallet: string) => {
  const place = carriers[pallet]
  return place === undefined || place === "aisle" || place.startsWith("on ") ? null : place
}

const arrivalsAt = (ledger: Ledger, { points }: Books) => {
  const codes = new Set<string | null>(points.map(({ code }) => code))
  return (pallet: string) => codes.has(placeOf(ledger, pallet))
}

function* bookings({ tasks, books }: Records) {
  for (const task of tasks) if (!isFinal(task)) yield `${task.taskNo} is still ${task.status}`
  for (const [owner, { journal }] of Object.entries(books)) {
    const rows = Map.groupBy(journal, ({ eventId }) => eventId)
    const owed = new Set(
      tasks.filter((task) => task.ownerService === owner && isFinal(task)).map((task) => task.eventId),
    )
    for (const eventId of owed.union(rows)) {
      const [booked, due] = [rows.get(eventId)?.length ?? 0, owed.has(eventId) ? 1 : 0]
      if (booked !== due) yield `${owner} booked ${eventId} ${booked} times, not ${due}`
    }
  }
}

function* places({ books, ledger }: Records) {
  for (const [owner, own] of Object.entries(books)) {
    for (const { code, point } of own.pallets) {
      if (point !== placeOf(ledger, code)) yield `${owner} has ${code} at ${point}, but it is ${ledger.carriers[code]}`
    }
    const hasArrived = arrivalsAt(ledger, own)
    for (const { bizId, pallet, status } of own.orders) {
      const due = hasArrived(pallet) ? "DONE" : "CANCELLED"
      if (status !== due) yield `${owner}'s order ${bizId} is ${status}, not ${due}`
    }
    for (const { point, bizId } of own.allocations ?? []) yield `${owner} still keeps ${point} for ${bizId}`
  }
  const standing = Map.groupBy(Object.values(ledger.carriers), (point) => point)
  for (const { code } of books.LMS.points) {
    if ((standing.get(code)?.length ?? 0) > 1) yield `Storage point ${code} holds more than one pallet`
  }
}

function* stock({ books: { WMS }, ledger, loads }: Records) {
  const hasArrived = arrivalsAt(ledger, WMS)
  for (const [sku, pallets] of Map.groupBy(loads, (load) => load.sku)) {
    const due = { available: 0, reserved: 0, shipped: 0, lost: 0 }
    for (const { pallet, quantity } of pallets) {
      const isLost = placeOf(ledger, pallet) === null
      due[isLost ? "lost" : hasArrived(pallet) ? "shipped" : "available"] += quantity
    }
    const figures = WMS.stock?.find((row) => row.sku === sku)
    for (const key of ["available", "reserved", "shipped", "lost"] as const) {
      if (figures?.[key] !== due[key]) yield `WMS has ${figures?.[key]} of ${sku} ${key}, not ${due[key]}`
    }
  }
}

function* moves({ ledger: { orders, emptyPicks, peaks } }: Records) {
  for (const { name, system, state, dispatches } of orders) {
    if (state === "live") yield `${system} is still running order ${name}`
    if (dispatches > 1) yield `${system} was sent order ${name} ${dispatches} times`
  }
  for (const { carrier, point } of emptyPicks) yield `A vehicle came for ${carrier} at ${point}, where it was not`
  const limits = [
    ...Object.entries(caps.systems).map(([name, cap]) => ({ name, cap, peak: peaks.systems[name] })),
    ...transferPoints.map((name) => ({ name, cap: caps.transferPoint, peak: peaks.points[name] })),
    ...Object.entries(peaks.carriers).map(([name, peak]) => ({ name, cap: 1, peak })),
  ]
  for (const { name, cap, peak = 0 } of limits)
    if (peak > cap) yield `${name} was in ${peak} moves at once, past ${cap}`
}

/** Where the owners' books differ from what the vehicles did, or a rule of the floor was broken. Empty if all is right. */
export const audit = (records: Records): Array<string> =>
  [bookings, places, stock, moves].flatMap((check) => [...check(records)])
