import { join } from "node:path"
import { freePort, StartFailed, supervise, temporaryFolder } from "@nl-task/servers"
import { Effect } from "effect"
import { post } from "../driver/http.ts"
import type { Contender } from "./contender.ts"
import { hasOnlyLoopback } from "./namespace.ts"
import { feedback, peersFolder, startWorker } from "./workers.ts"

const program = join(peersFolder, `node_modules/@restatedev/restate-server-linux-${process.arch}/bin/restate-server`)

const freeAddress = Effect.map(freePort, (port) => `127.0.0.1:${port}`)

const startServer = Effect.gen(function* () {
  if (!hasOnlyLoopback()) {
    return yield* new StartFailed({ message: "Restate looks for a new release, so it runs only without a network" })
  }
  const [ingress, admin] = [yield* freeAddress, yield* freeAddress]
  const count = async (rows: string): Promise<number> => {
    const query = `select count(*) as count from ${rows}`
    return JSON.parse(await post(`http://${admin}/query`, { query }, { accept: "application/json" })).rows[0].count
  }
  const server = yield* supervise({
    name: "Restate",
    command: [program],
    cwd: yield* temporaryFolder("restate"),
    env: {
      RESTATE_LISTEN_MODE: "tcp",
      RESTATE_BIND_ADDRESS: yield* freeAddress,
      RESTATE_INGRESS__BIND_ADDRESS: ingress,
      RESTATE_ADMIN__BIND_ADDRESS: admin,
      RESTATE_DEFAULT_NUM_PARTITIONS: "1",
      RESTATE_LOG_FILTER: "warn",
      RESTATE_DISABLE_TELEMETRY: "true",
      RESTATE_DISABLE_PROMETHEUS: "true",
      RESTATE_ROCKSDB_DISABLE_STATISTICS: "true",
      RESTATE_ROCKSDB_PERF_LEVEL: "disable",
    },
    isReady: Effect.isSuccess(Effect.tryPromise(() => count("sys_invocation_status"))),
  })
  return { ingress: `http://${ingress}`, admin: `http://${admin}`, count, pid: server.pid() }
})

export const restate = (runtime: string): Contender => ({
  name: "Restate",
  start: Effect.fnUntraced(function* (ledger) {
    const { ingress, admin, count, pid } = yield* startServer
    const worker = yield* startWorker(ledger, [runtime, "restate.js"], { RESTATE_LOGGING: "WARN" })
    yield* Effect.promise(() => post(`${admin}/deployments`, { uri: worker.url }))
    return {
      // Answered when the invocation has completed, which spares Restate a third call to learn of that.
      create: (request) => post(`${ingress}/Task/run`, request, { "idempotency-key": request.requestId }),
      finish: (id) => post(`${ingress}/restate/awakeables/${id}/resolve`, feedback),
      finalCount: () => count("sys_invocation_status where status = 'completed' and completion_result = 'success'"),
      pids: { service: [worker.pid], database: [pid] },
    }
  }),
})
