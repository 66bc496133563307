import { once } from "node:events"
import { Effect, type Scope } from "effect"
import { describe, StartError } from "./errors.ts"

/** Notes in Redis that an event's handler has committed. It only saves work, so nothing here ever fails. */
export interface Markers {
  readonly has: (eventId: string) => Effect.Effect<boolean>
  readonly set: (eventId: string) => Effect.Effect<void>
  readonly delete: (eventId: string) => Effect.Effect<void>
}

export const markerKey = (owner: string, eventId: string): string => `nl-task:handled:${owner.toLowerCase()}:${eventId}`

const lifetimeSeconds = 7 * 24 * 60 * 60
const timeoutMs = 2000

/** By default a command waits over a minute for a server that is down, and for ever for one that is frozen. */
const failFast = {
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  connectTimeout: timeoutMs,
  commandTimeout: timeoutMs,
  // Drops the connection to a frozen server, so that not every message has to wait out the time limit.
  socketTimeout: timeoutMs,
  retryStrategy: () => 500,
}

export const openMarkers = Effect.fnUntraced(function* (
  owner: string,
  url: string,
): Effect.fn.Return<Markers, StartError, Scope.Scope> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url)) {
    return yield* new StartError({ message: 'mq.redis: must be a URL such as "redis://127.0.0.1:6379"' })
  }
  const redis = yield* Effect.acquireRelease(
    Effect.tryPromise({
      try: async () => new (await import("ioredis")).Redis(url, { ...failFast, enableAutoPipelining: true }),
      catch: (thrown) => new StartError({ message: `mq needs the package ioredis: ${describe(thrown)}` }),
    }),
    (client) => Effect.sync(() => client.disconnect()),
  )

  // The URL itself may hold a password.
  const server = `Redis at ${new URL(url).host}`
  const log = Effect.runForkWith(yield* Effect.context())
  let isFailing = false
  const noteFailure = (thrown: unknown) => {
    const remedy = "Start it, or check mq.redis. Callbacks go on without markers"
    if (!isFailing) log(Effect.logWarning(`${server} cannot be used (${describe(thrown)}). ${remedy}`))
    isFailing = true
  }
  redis.on("error", noteFailure)
  redis.on("ready", () => {
    if (isFailing) log(Effect.log(`${server} is back`))
    isFailing = false
  })
  // Commands fail until then, and the first messages after a restart are those most likely to have a marker.
  yield* Effect.tryPromise(() => once(redis, "ready")).pipe(Effect.timeout(2 * timeoutMs), Effect.ignore)

  const command =
    <A>(send: (key: string) => Promise<A>) =>
    (eventId: string) =>
      Effect.promise(() => send(markerKey(owner, eventId)).catch(noteFailure))

  return {
    has: (eventId) => Effect.map(command((key) => redis.exists(key))(eventId), (count) => count === 1),
    set: command((key) => redis.set(key, "1", "EX", lifetimeSeconds)),
    delete: command((key) => redis.del(key)),
  }
})
