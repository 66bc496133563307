// A believable site: a few owners, systems and docks do most of the work, and others hardly any.
import { payload } from "../driver/requests.ts"

export const owners = { LMS: {}, WMS: {}, MES: {}, QMS: {} }
export const systems = { ACS: {}, WCS: {}, AGV: {}, LIFT: {} }

/** So that a cached store is the same on any day: its waiting tasks never become overdue. */
export const settings = { "attention-after": { created: "3650d", ready: "3650d" } }

export const pausedPrefix = "COLD_"
export const historyDays = 90
const carriers = 20_000

export type Fate = "finished" | "cancelled" | "held" | "paused" | "rejected"

/** From 0 to 1, and the same on each run. */
const chance = (serial: number, about: string) => Bun.hash.xxHash32(about, serial) / 2 ** 32

/** The choice under the first bound that `roll` is below. */
const pick = <A extends string>(roll: number, bounds: Record<A, number>) =>
  (Object.keys(bounds) as Array<A>).find((choice) => roll < bounds[choice]) as A

export const fateOf = (serial: number, isClosed: boolean): Fate =>
  isClosed
    ? pick(chance(serial, "fate"), { finished: 0.97, cancelled: 1 })
    : pick(chance(serial, "fate"), { rejected: 0.002, held: 0.5, paused: 1 })

export const storedRequestOf = (serial: number, fate: Fate) => {
  const dock = `IN_${Math.floor(20 * chance(serial, "dock") ** 2)}`
  const rack = `${fate === "paused" ? pausedPrefix : "A_"}${Math.floor(5000 * chance(serial, "rack"))}`
  const bizType = pick(chance(serial, "type"), { TWO_IN: 0.5, OUT: 0.9, MOVE: 0.9999, COUNT: 1 })
  const isClosed = fate === "finished" || fate === "cancelled"
  return {
    requestId: crypto.randomUUID(),
    ownerService: pick(chance(serial, "owner"), { LMS: 0.6, WMS: 0.95, MES: 0.9995, QMS: 1 }),
    bizType,
    bizId: `S${Math.floor(serial / 2)}`,
    handlerCode: `${bizType}_TASK`,
    externalSystem: pick(chance(serial, "system"), { ACS: 0.6, WCS: 0.85, AGV: 0.999, LIFT: 1 }),
    externalTaskType: "7",
    startPointCode: bizType === "OUT" ? rack : dock,
    endPointCode: bizType === "OUT" ? dock : rack,
    vehicleCode: isClosed ? `C${serial % carriers}` : `W${serial}`,
    priority: serial % 5,
    requestPayload: JSON.stringify(payload),
  }
}
