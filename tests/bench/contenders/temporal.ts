import { freePort, supervise, temporaryFolder } from "@nl-task/servers"
import { Effect } from "effect"
import type { Contender } from "./contender.ts"
import { callsOf, startWorker } from "./workers.ts"

/** Lifted, so that no rate limit is what gets measured. */
const limits = ["frontend.rps", "frontend.namespaceRPS", "history.rps", "matching.rps"]

const flags = [
  "--headless",
  "--log-level=error",
  "--ip=127.0.0.1",
  "--db-filename=temporal.db",
  "--sqlite-pragma=journal_mode=WAL",
  "--sqlite-pragma=synchronous=FULL",
  ...limits.map((limit) => `--dynamic-config-value=${limit}=100000`),
]

/** `program` is Temporal's CLI, which holds the server. */
export const temporal = (program: string, runtime: string): Contender => ({
  name: "Temporal",
  start: Effect.fnUntraced(function* (ledger) {
    const port = yield* freePort
    const address = `127.0.0.1:${port}`
    const completed = async (): Promise<number> => {
      const query = 'ExecutionStatus = "Completed"'
      const reply = await Bun.$`${program} workflow count --address ${address} --query ${query} --output json`.json()
      return Number(reply.count ?? 0)
    }
    const server = yield* supervise({
      name: "Temporal",
      command: [program, "server", "start-dev", `--port=${port}`, ...flags],
      cwd: yield* temporaryFolder("temporal"),
      isReady: Effect.isSuccess(Effect.tryPromise(completed)),
    })
    const { url, pid } = yield* startWorker(ledger, [runtime, "temporal.js"], { TEMPORAL_ADDRESS: address })
    return {
      ...callsOf(url),
      // Its index of workflows follows their histories by some seconds.
      finalCount: async () => {
        for (let tries = 0; tries < 60 && (await completed()) < ledger.size; tries++) await Bun.sleep(500)
        return completed()
      },
      pids: { service: [pid], database: [server.pid()] },
    }
  }),
})
