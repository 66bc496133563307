import { Effect, Random } from "effect"
import type { Journey } from "./owner.ts"
import { docks, type Load, transferPoints } from "./site.ts"

const skus = ["BOLT-M8", "BEARING-6204", "CABLE-2.5", "FILTER-G4", "MOTOR-750W"] as const

export const chance = (probability: number) => Effect.map(Random.next, (draw) => draw < probability)

const oneOf = <A>(items: ReadonlyArray<A>) => Effect.orDie(Random.choice(items))

/** A rack point of its own for each number: zone and aisle, bay, level. */
const rackPoint = (zone: string, serial: number) =>
  zone +
  [2 + Math.floor(serial / 120), 1 + (Math.floor(serial / 4) % 30), 1 + (serial % 4)]
    .map((part) => String(part).padStart(2, "0"))
    .join("_")

/** The conveyor takes a pallet to a transfer point on a journey of two legs. */
const drawRoute = Effect.fnUntraced(function* (hasTwoLegs: boolean) {
  const via = hasTwoLegs ? { point: yield* oneOf(transferPoints), system: "WCS" } : undefined
  return { via, system: yield* oneOf(["ACS", "AGV"]) }
})

/** A pallet that has come to a door, and goes into the racks. */
export const drawInbound = Effect.fnUntraced(function* (serial: number, hasTwoLegs: boolean) {
  return {
    bizId: String(1_100_000 + serial),
    pallet: `P${10_000 + serial}`,
    from: `IN_00${yield* Random.nextIntBetween(1, 4)}`,
    to: rackPoint("A", serial),
    ...(yield* drawRoute(hasTwoLegs)),
  } satisfies Journey
})

/** A pallet in the racks, and its way to a dock. */
export const drawOutbound = Effect.fnUntraced(function* (serial: number, hasTwoLegs: boolean) {
  const pallet = `P${10_000 + serial}`
  const quantity = 5 * (yield* Random.nextIntBetween(2, 24))
  const load: Load = { pallet, sku: yield* oneOf(skus), quantity, point: rackPoint("B", serial) }
  const to = yield* oneOf(docks)
  const journey: Journey = { bizId: String(2_100_000 + serial), pallet, to, ...(yield* drawRoute(hasTwoLegs)) }
  return { load, journey }
})
