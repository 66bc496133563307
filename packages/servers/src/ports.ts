import { randomInt } from "node:crypto"
import { Effect } from "effect"

const given = new Set<number>()

export const isPortFree = (port: number): Effect.Effect<boolean> =>
  Effect.isSuccess(Effect.try(() => Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } }).stop(true)))

/**
 * A free loopback port, never the same one twice. It lies below the range from which the kernel serves port 0 and
 * outgoing connections, so it is still free when a server that was stopped starts again.
 */
export const freePort: Effect.Effect<number> = Effect.gen(function* () {
  while (true) {
    const port = randomInt(10_000, 32_000)
    if (given.has(port)) continue
    given.add(port)
    if (yield* isPortFree(port)) return port
  }
})
