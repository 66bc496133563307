import { runOwner } from "@nl-task/sample-owner"
import { outboundTask } from "./outbound-task.ts"
import { openOutbounds } from "./outbounds.ts"
import { addStock, ddl, stockFigures, type Tables } from "./stock.ts"

runOwner<Tables>({
  name: "WMS",
  ports: { grpc: 50062, http: 8082 },
  ddl,
  handler: outboundTask,
  routes: { "/stock": addStock, "/outbounds": openOutbounds },
  books: stockFigures,
  sample: {
    "/points": { points: ["OUT_001", "OUT_002"] },
    "/stock": {
      pallets: [1, 2, 3].map((n) => ({ pallet: `P10${n}`, sku: "SKU-1", quantity: 40, point: `B01_01_0${n}` })),
    },
    "/outbounds": { orders: [{ bizId: "2000001", pallet: "P101", to: "OUT_001" }] },
  },
})
