import { join } from "node:path"
import * as support from "../support/index.ts"
import { portOf, startLink } from "./link.ts"
import { retrying, sendersOf } from "./retrying.ts"

/** RCS can be asked about an order. MUTE cannot, so a dispatch of unknown outcome goes to a person. */
const systems = { RCS: {}, MUTE: { query: "none" } }

export interface Pace {
  /** Laid over the settings of nl-task and of each of its peers, and the flags of the mq owner. */
  readonly timing: object
  readonly peer: object
  readonly ownerFlags: ReadonlyArray<string>
  readonly clientTimeoutMs: number
  /** The least time from one fault to the next, and the longest that one is held. */
  readonly gapMs: number
  readonly holdMs: number
}

/** Default settings. Some faults outlast a lease, which is 8 s. */
export const defaultPace: Pace = {
  timing: { "back-off": undefined, "max-back-off": undefined, sweep: undefined },
  peer: {},
  ownerFlags: [],
  clientTimeoutMs: 3000,
  gapMs: 2000,
  holdMs: 10_000,
}

const jsonApi = (address: string) => async (method: string, path: string, body?: object) => {
  const signal = AbortSignal.timeout(120_000)
  const reply = await fetch(`http://${address}${path}`, { method, body: JSON.stringify(body), signal })
  if (reply.ok) return reply.json()
  throw Object.assign(new Error(`${method} ${path}: ${await reply.text()}`), { status: reply.status })
}

const address = async () => `127.0.0.1:${await support.freePort()}`

/** Three replicas on PostgreSQL, the LMS on mq, the WMS on grpc, and the simulator. Each replica has links of its own. */
export const startChaosSite = (pace: Pace, signal: AbortSignal) =>
  support.closable(async (scope) => {
    const folder = await scope.use(support.temporaryFolder())
    const [database, broker, redis] = await Promise.all(
      [support.startPostgres(), support.startPulsar(), support.startRedis()].map((server) => scope.use(server)),
    )
    const listeners = await Promise.all([1, 2, 3].map(async () => ({ grpc: await address(), http: await address() })))
    const balancer = await scope.use(startLink(...listeners.map(({ grpc }) => portOf(grpc))))

    const startOwner = async (name: string, flags: Array<string>) => {
      const [grpc, http] = [await address(), await address()]
      const args = ["--empty", `--grpc=${grpc}`, `--http=${http}`, `--database=sqlite:${join(folder.path, name)}`]
      const main = `services/${name}/src/main.ts`
      const program = await scope.use(support.startProgram({ main, args: [...args, ...flags] }))
      return { ...program, grpc, api: retrying([jsonApi(http)], signal) }
    }
    const mq = [`--pulsar=${broker.url}`, `--redis=${redis.url}`, `--task-service=${balancer.address}`]
    const [LMS, WMS, simulator] = await Promise.all([
      startOwner("lms", [...mq, ...pace.ownerFlags]),
      startOwner("wms", []),
      scope.use(
        support.startProgram({
          main: "services/fleet-sim/src/main.ts",
          args: [
            ...Object.keys(systems).map((name) => `--system=${name}=http`),
            ...listeners.map(({ http }) => `--report-to=http://${http}`),
          ],
          // Reports to a frozen replica must not take up all of its requests.
          env: { BUN_CONFIG_MAX_HTTP_REQUESTS: "4096" },
        }),
      ),
    ])
    const floor = jsonApi(String(simulator.ready().control))
    await floor("PATCH", "/systems/RCS", { reports: "final" })

    /** Log lines of the level ERROR, and any that are not JSON, such as a crash's. */
    const complaints = new Map<string, number>()
    const onLine = (line: string) => {
      if (line.startsWith("{") && !line.includes('"level":"ERROR"')) return
      const text = line
        .replace(/,"level".*/, "")
        .replaceAll(/\d+/g, "N")
        .slice(0, 200)
      complaints.set(text, (complaints.get(text) ?? 0) + 1)
    }

    const startReplica = async ({ grpc, http }) => {
      const link = (target: unknown) => scope.use(startLink(portOf(String(target))))
      const links = {
        database: await link(database.url),
        WMS: await link(WMS.grpc),
        RCS: await link(simulator.ready().RCS),
        MUTE: await link(simulator.ready().MUTE),
      }
      const system = (name: string) => ({
        driver: "http",
        url: `http://${links[name].address}`,
        ...systems[name],
        ...pace.peer,
      })
      const settings = {
        "callback-type": "mq",
        database: `postgres://postgres@${links.database.address}/postgres`,
        grpc: { listen: grpc },
        http: { listen: http },
        pulsar: { url: broker.url },
        owners: { LMS: pace.peer, WMS: { "callback-type": "grpc", target: links.WMS.address, ...pace.peer } },
        "external-systems": { RCS: system("RCS"), MUTE: system("MUTE") },
        timing: pace.timing,
      }
      const replica = await scope.use(support.startNlTask(settings, { onLine }))
      return { ...replica, links, senders: await sendersOf(replica, pace.clientTimeoutMs) }
    }
    const replicas = await Promise.all(listeners.map(startReplica))
    const senders = (["grpc", "json"] as const).flatMap((kind) => replicas.map((replica) => replica.senders[kind]))
    const clients = retrying(senders, signal)

    return {
      database,
      broker,
      redis,
      owners: { LMS, WMS },
      replicas,
      floor,
      complaints,
      clientCounts: clients.counts,
      /** As a client that retries, at any replica, by gRPC or JSON. */
      call: (name: string, request?: object) => clients.call((send) => send(name, request)),
    }
  })

export type ChaosSite = Awaited<ReturnType<typeof startChaosSite>>

/** Every task that matches. */
export const listTasks = async (call: ChaosSite["call"], filter: object = {}) => {
  const tasks = []
  let pageToken = ""
  do {
    const page = await call("ListTasks", { filter, pageSize: 500, pageToken })
    tasks.push(...(page.tasks ?? []))
    pageToken = page.nextPageToken
  } while (pageToken)
  return tasks
}
