import { Effect, Schema } from "effect"
import type { Kysely } from "kysely"
import { Code, listOf, route } from "./business.ts"
import { run, type SharedTables } from "./tables.ts"

const Points = Schema.Struct({ points: listOf(Code), blocked: Schema.optionalKey(Schema.Boolean) })

/** Adds points, or blocks or frees those that exist. */
export const setPoints = route(
  Points,
  Effect.fnUntraced(function* ({ points, blocked: isBlocked }: typeof Points.Type, tx: Kysely<SharedTables>) {
    const blocked = isBlocked ? 1 : 0
    for (const code of points) {
      const insert = tx.insertInto("points").values({ code, blocked })
      yield* run(insert.onConflict((conflict) => conflict.column("code").doUpdateSet({ blocked })))
    }
    return {}
  }),
)

export const sharedBooks = (tx: Kysely<SharedTables>) =>
  Effect.all({
    points: Effect.map(run(tx.selectFrom("points").selectAll().orderBy("code")), (points) =>
      points.map(({ code, blocked }) => ({ code, blocked: blocked === 1 })),
    ),
    pallets: run(tx.selectFrom("pallets").selectAll().orderBy("code")),
    orders: run(
      tx.selectFrom("orders").select(["bizId", "pallet", "status", "origin", "destination"]).orderBy("bizId"),
    ),
    journal: run(tx.selectFrom("journal").select(["eventId", "bizId", "point"]).orderBy("id")),
  })
