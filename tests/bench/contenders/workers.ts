// The peers' own programs are in ../peers.
import { join } from "node:path"
import { freePort, runToEnd, startPostgres, superviseUntilLine } from "@nl-task/servers"
import { Effect } from "effect"
import { post } from "../driver/http.ts"
import type { Ledger } from "../driver/ledger.ts"
import { fleetStub, httpOwnerStub } from "../driver/stubs.ts"
import type { Contender, Running } from "./contender.ts"

export const peersFolder = join(import.meta.dir, "../peers")

/** Without their install scripts, one of which reports each install to its makers. */
export const installPeers = runToEnd({
  name: "bun install",
  command: [process.execPath, "install", "--frozen-lockfile", "--ignore-scripts"],
  cwd: peersFolder,
})

export const feedback = { externalEventId: "e1", type: "FINISHED" }

/** Runs a program of ../peers with its stubs. `command` starts with the runtime. */
export const startWorker = Effect.fnUntraced(function* (
  ledger: Ledger,
  command: ReadonlyArray<string>,
  settings: Record<string, string> = {},
) {
  const port = yield* freePort
  const stubs = { FLEET_URL: yield* fleetStub(ledger), OWNER_URL: yield* httpOwnerStub(ledger) }
  const env = { ...stubs, ...settings, PORT: String(port), NODE_ENV: "production" }
  const worker = yield* superviseUntilLine(
    { name: command.join(" "), command, cwd: peersFolder, env },
    (line) => line === "ready",
  )
  return { url: `http://127.0.0.1:${port}`, pid: worker.pid() }
})

/** For a worker that takes the driver's calls itself. */
export const callsOf = (url: string): Pick<Running, "create" | "finish"> => ({
  create: (request) => post(`${url}/tasks`, request),
  finish: (id) => post(`${url}/feedback`, { id, ...feedback }),
})

const onPostgres =
  (name: string, program: ReadonlyArray<string>, finalRows: string) =>
  (runtime: string): Contender => ({
    name,
    start: Effect.fnUntraced(function* (ledger) {
      const postgres = yield* startPostgres
      const { url, pid } = yield* startWorker(ledger, [runtime, ...program], { DATABASE_URL: postgres.url })
      return {
        ...callsOf(url),
        finalCount: async () => {
          await using sql = new Bun.SQL(postgres.url, { max: 1 })
          return Number((await sql.unsafe(`select count(*) from ${finalRows}`))[0].count)
        },
        pids: { service: [pid], database: [postgres.pid()] },
      }
    }),
  })

const finishedTasks = "task where status = 'FINISHED'"

export const graphile = onPostgres("graphile-worker", ["graphile.js"], finishedTasks)
export const batchedGraphile = onPostgres("graphile-worker, batched", ["graphile.js", "batched"], finishedTasks)
export const dbos = onPostgres("DBOS", ["dbos.js"], "dbos.workflow_status where status = 'SUCCESS'")
