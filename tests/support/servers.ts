import * as servers from "@nl-task/servers"
import { Effect, Record, type Scope } from "effect"
import { closable, testScope } from "./scope.ts"

type Promised<S> = { [K in keyof S]: S[K] extends Effect.Effect<infer A, unknown> ? () => Promise<A> : S[K] }

/** The same object, with each Effect as a function that runs it: `await redis.freeze()`. */
export const promised = <S extends object>(controls: S) =>
  Record.map(controls as Record<string, unknown>, (value) =>
    Effect.isEffect(value) ? () => Effect.runPromise(value as Effect.Effect<unknown>) : value,
  ) as Promised<S>

const own = <S extends object, E>(start: Effect.Effect<S, E, Scope.Scope>) =>
  closable(async (scope) => promised(await scope.run(start)))

/** Servers of a test's own, to stop, kill, freeze and start again. A URL in the environment does not replace these. */
export const startPostgres = () => own(servers.startPostgres)
export const startRedis = () => own(servers.startRedis)
export const startPulsar = () => own(servers.startPulsar)

/** One of our programs as a process, once it has logged "ready". */
export const startProgram = (options: servers.ProgramOptions) => own(servers.startProgram(options))

export const freePort = () => Effect.runPromise(servers.freePort)

export const temporaryFolder = () =>
  closable(async (scope) => ({ path: await scope.run(servers.temporaryFolder("test")) }))

/** Closed after the last file of the run. */
export const runScope = testScope()

const shared = <E>(variable: string, start: Effect.Effect<servers.Server, E, Scope.Scope>) => {
  let starting: Promise<servers.Server> | undefined
  return async () => {
    const given = process.env[variable]
    if (given) return given
    const server = await (starting ??= runScope.run(start))
    // When a test times out, Bun kills the processes that it started. That must not fail the tests after it.
    await Effect.runPromise(server.start)
    return server.url
  }
}

const sharedPostgres = shared(servers.postgresVariable, servers.startPostgres)
const sharedBroker = shared(servers.pulsarVariable, servers.startPulsar)

/** The URL of the run's one Redis, started at the first call. Never flush it: use keys of your own. */
export const sharedRedis = shared(servers.redisVariable, servers.startRedis)

/** The URL of the run's one broker, started at the first call. Use topics (so owner names) of your own. */
export const sharedPulsar = async () => {
  await Effect.runPromise(servers.installPulsarAddon)
  return sharedBroker()
}

/** An empty database on the run's one PostgreSQL, started at the first call. */
export const freshPostgres = () =>
  closable(async (scope) => ({ url: await scope.run(servers.freshDatabase(await sharedPostgres())) }))
