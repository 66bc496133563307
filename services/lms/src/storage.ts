import { first, refusal, run, type SharedTables } from "@nl-task/sample-owner"
import { Effect } from "effect"
import type { Kysely } from "kysely"

export interface Tables extends SharedTables {
  /** The storage point that is kept for an open inbound. */
  allocations: { point: string; bizId: string }
}
export type Tx = Kysely<Tables>

export const ddl = [`create table if not exists allocations (point text primary key, "bizId" text not null unique)`]

export interface Inbound {
  readonly bizId: string
  readonly pallet: string
}

/** Storage points that are not blocked, hold no other pallet and are kept for no other inbound. */
const pointsFor = (tx: Tx, { bizId, pallet }: Inbound) =>
  tx
    .selectFrom("points")
    .select("points.code")
    .where("blocked", "=", 0)
    .where((point) => {
      const occupant = point.selectFrom("pallets").select("point").where("pallets.code", "!=", pallet)
      return point.not(point.exists(occupant.whereRef("point", "=", "points.code")))
    })
    .where((point) => {
      const rival = point.selectFrom("allocations").select("point").where("bizId", "!=", bizId)
      return point.not(point.exists(rival.whereRef("point", "=", "points.code")))
    })

export const canStore = (tx: Tx, inbound: Inbound, point: string) =>
  Effect.map(first(pointsFor(tx, inbound).where("points.code", "=", point)), (found) => found !== undefined)

export const release = (tx: Tx, bizId: string) => run(tx.deleteFrom("allocations").where("bizId", "=", bizId))

/** Keeps a point for an inbound, in place of any other. Fails if a concurrent transaction got the point first. */
export const allocate = Effect.fnUntraced(function* (tx: Tx, { bizId }: Inbound, point: string) {
  yield* release(tx, bizId)
  const insert = tx.insertInto("allocations").values({ point, bizId }).returning("point")
  const kept = yield* first(insert.onConflict((conflict) => conflict.doNothing()))
  if (!kept) return yield* refusal(`Point ${point} has just been allocated to another inbound; try again`)
})

/** The first free point whose code sorts after `after`. */
export const findFree = (tx: Tx, inbound: Inbound, after = "") =>
  Effect.map(
    first(pointsFor(tx, inbound).where("points.code", ">", after).orderBy("points.code").limit(1)),
    (point) => point?.code,
  )
