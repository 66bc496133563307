import { first } from "@nl-task/sample-owner"
import { Effect } from "effect"
import type { Tx } from "./stock.ts"

// The points of the WMS are its docks. What arrives at one is shipped, so none is ever full.

export const dockAt = (tx: Tx, code: string) => first(tx.selectFrom("points").selectAll().where("code", "=", code))

export const findOpenDock = (tx: Tx) =>
  Effect.map(
    first(tx.selectFrom("points").select("code").where("blocked", "=", 0).orderBy("code").limit(1)),
    (dock) => dock?.code,
  )
