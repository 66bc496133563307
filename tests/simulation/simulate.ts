import { openDatabase } from "@nl-task/sql"
import { temporaryFolder } from "@nl-task/servers"
import { Effect, Record } from "effect"
import { parseSettings } from "../../services/task/src/config/load.ts"
import { migrate } from "../../services/task/src/store/migrations.ts"
import { makeStore } from "../../services/task/src/store/store.ts"
import { caps, Checker } from "./checker.ts"
import { Fleet, fleetKinds } from "./fleet.ts"
import { audit, operate } from "./operator.ts"
import { ownerOf } from "./owner.ts"
import { Replicas } from "./replicas.ts"
import { makeTraffic } from "./traffic.ts"
import { World } from "./world.ts"

const ordersPerSecond = 80
const calmLimitMs = 60 * 60_000

/** Default timing, but for a slower sweep and earlier attention, which keep a run short. */
const configuration = {
  "callback-type": "grpc",
  "time-zone": "UTC",
  pulsar: { url: "pulsar://broker" },
  owners: { SYNC: { target: "owner:1", "max-in-flight": 200 }, MQ: { "callback-type": "mq", target: "owner:2" } },
  "external-systems": Record.map(fleetKinds, (_, name) => ({
    driver: "http",
    url: "http://fleet",
    cap: caps.systems[name],
  })),
  points: { "DOCK*": { cap: caps.dock } },
  timing: { sweep: "500ms" },
  "attention-after": { issued: "1m", executing: "1m", cancel: "1m", action: "1m" },
}

const play = (seed: number, tasks: number, settings, store) => {
  const world = new World(seed)
  const checker = new Checker()
  const fleets = Record.map(fleetKinds, (kind) => new Fleet(kind, world, checker, () => site))
  const owners = Record.map({ SYNC: false, MQ: true }, (viaBroker) => ownerOf(viaBroker, world, checker, () => site))
  const site: Replicas = new Replicas({ world, checker, settings, store, systems: fleets, owners })
  const traffic = makeTraffic(world, checker, site)
  const isBroken = () => checker.violations.length > 0
  const finish = (effect, limitMs: number) => {
    let isDone = false
    world.outside.fork(Effect.map(effect, () => (isDone = true)))
    return world.runUntil(() => isDone || isBroken(), limitMs)
  }
  for (const index of [0, 1]) site.start(index)
  world.outside.fork(operate(world, checker, site, fleets))

  const storm = Effect.gen(function* () {
    while (traffic.made() < tasks) {
      for (let count = 0; count < ordersPerSecond / 10 && traffic.made() < tasks; count++)
        world.outside.fork(traffic.order(tasks - traffic.made()))
      if (world.chance(0.006)) site.disturb()
      if (world.chance(0.003)) world.outside.fork(traffic.pause)
      yield* Effect.sleep(100)
    }
  })
  finish(storm, Infinity)

  world.isCalm = true
  const listAll = (filter: object, pageToken = "") =>
    Effect.flatMap(site.call("ListTasks", { filter, pageSize: 1000, pageToken }), (page) =>
      page.nextPageToken
        ? Effect.map(listAll(filter, page.nextPageToken), (rest) => [...page.tasks, ...rest])
        : Effect.succeed(page.tasks),
    )
  const drain = Effect.gen(function* () {
    // Long enough for the slowest request of the storm, and for a forced task's order to raise attention.
    for (let idleRounds = 0; idleRounds < 6;) {
      yield* Effect.sleep(30_000)
      const { statuses, attentionCount, pauses } = yield* site.call("GetOverview", {})
      for (const { scope } of pauses) yield* site.call("Resume", { scope, ...audit })
      const isOpen = statuses.some(({ status, count }) => count > 0 && !/_(FINISHED|CANCELLED)$/.test(status))
      idleRounds = isOpen || attentionCount > 0 ? 0 : idleRounds + 1
    }
  })
  const isDrained = finish(drain, calmLimitMs)
  let listed
  finish(
    Effect.map(listAll({}), (all) => (listed = all)),
    calmLimitMs,
  )
  if (!isBroken()) checker.drained(listed)
  if (!isDrained) checker.violation("The overview still shows open tasks or attention after an hour of calm")
  const { moves } = Effect.runSync(store.site)
  if (isDrained && Object.keys(moves).length > 0) checker.violation(`Moves are still counted: ${JSON.stringify(moves)}`)
  return {
    seed,
    tasks: checker.tasks.size,
    counts: checker.counts,
    violations: checker.violations,
    digest: Bun.hash(JSON.stringify(listed ?? [])).toString(36),
  }
}

/** One site through a storm and a calm. The same seed and size give the same run. */
export const simulate = (seed: number, tasks: number) =>
  Effect.gen(function* () {
    const url = `sqlite:${yield* temporaryFolder("simulation")}/tasks.db`
    yield* migrate(url)
    const database = yield* openDatabase(url)
    // No crash here takes the machine with it.
    database.sqlite.run(
      "pragma synchronous = off; pragma locking_mode = exclusive; pragma journal_mode = memory; pragma cache_size = -200000",
    )
    const settings = yield* parseSettings(JSON.stringify({ nl: { task: configuration } }), "/")
    const store = makeStore(database)
    const run = play(seed, tasks, settings, store)
    const [, suspect] = /^Task (\d+)/.exec(run.violations[0] ?? "") ?? []
    return { ...run, history: suspect ? yield* store.events(0, 100, Number(suspect)) : [] }
  }).pipe(Effect.scoped)
