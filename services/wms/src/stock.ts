import { Code, first, listOf, placePallet, refusal, route, run, type SharedTables } from "@nl-task/sample-owner"
import { Effect, Schema } from "effect"
import type { Kysely } from "kysely"

type Status = "available" | "reserved" | "shipped"

export interface Tables extends SharedTables {
  /** What each pallet carries. */
  stock: { pallet: string; sku: string; quantity: number; status: Status }
}
export type Tx = Kysely<Tables>

export const ddl = [
  `create table if not exists stock (pallet text primary key, sku text not null, quantity integer not null,
    status text not null)`,
]

export const setStatus = (tx: Tx, pallet: string, status: Status) =>
  run(tx.updateTable("stock").set({ status }).where("pallet", "=", pallet))

const loads = (tx: Tx) =>
  tx
    .selectFrom("stock")
    .innerJoin("pallets", "pallets.code", "stock.pallet")
    .select(["sku", "quantity", "status", "point"])

export const loadOf = (tx: Tx, pallet: string) => first(loads(tx).where("pallet", "=", pallet))

const Quantity = Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 1e9 }))
const Receipt = Schema.Struct({
  pallets: listOf(Schema.Struct({ pallet: Code, sku: Code, quantity: Quantity, point: Code })),
})

/** Takes new pallets into stock. A repeat changes nothing. */
export const addStock = route(
  Receipt,
  Effect.fnUntraced(function* ({ pallets }: typeof Receipt.Type, tx: Tx) {
    for (const { pallet, sku, quantity, point } of pallets) {
      const known = yield* loadOf(tx, pallet)
      if (known?.sku === sku && known.quantity === quantity) continue
      if (known) return yield* refusal(`Pallet ${pallet} already carries ${known.quantity} of ${known.sku}`)
      yield* run(tx.insertInto("stock").values({ pallet, sku, quantity, status: "available" }))
      yield* placePallet(tx, pallet, point)
    }
    return {}
  }),
)

/** Quantities by SKU. What is not shipped and has no known point counts as lost. */
export const stockFigures = Effect.fnUntraced(function* (tx: Tx) {
  const figures = new Map<string, Record<Status | "lost", number>>()
  for (const { sku, quantity, status, point } of yield* run(loads(tx).orderBy("sku"))) {
    const figure = figures.get(sku) ?? { available: 0, reserved: 0, shipped: 0, lost: 0 }
    figure[point === null && status !== "shipped" ? "lost" : status] += quantity
    figures.set(sku, figure)
  }
  return { stock: Array.from(figures, ([sku, figure]) => ({ sku, ...figure })) }
})
