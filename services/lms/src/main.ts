import { run, runOwner } from "@nl-task/sample-owner"
import { Effect } from "effect"
import { openInbounds } from "./inbounds.ts"
import { ddl, type Tables } from "./storage.ts"
import { twoInTask } from "./two-in-task.ts"

runOwner<Tables>({
  name: "LMS",
  ports: { grpc: 50061, http: 8081 },
  ddl,
  handler: twoInTask,
  routes: { "/inbounds": openInbounds },
  books: (tx) => Effect.all({ allocations: run(tx.selectFrom("allocations").selectAll().orderBy("point")) }),
  sample: {
    "/points": { points: Array.from({ length: 9 }, (_, index) => `A01_01_0${index + 1}`) },
    "/inbounds": { orders: [{ bizId: "1000001", pallet: "P001", from: "IN_001", to: "A01_01_01" }] },
  },
})
