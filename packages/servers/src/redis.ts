import { Effect, type Scope } from "effect"
import type { StartError } from "./errors.ts"
import { temporaryFolder } from "./folders.ts"
import { findProgram } from "./installed.ts"
import { freePort } from "./ports.ts"
import { givenOr, type Server, superviseUntilLine } from "./server.ts"

export const redisVariable = "NL_TEST_REDIS_URL"

export const findRedis = findProgram("redis-server")

/** A Redis of the caller's own. Its keys survive a restart. */
export const startRedis: Effect.Effect<Server, StartError, Scope.Scope> = Effect.gen(function* () {
  const program = yield* findRedis
  const cwd = yield* temporaryFolder("redis")
  const port = yield* freePort
  const command = [program, "--bind", "127.0.0.1", "--port", String(port), "--save", "", "--appendonly", "yes"]
  const controls = yield* superviseUntilLine({ name: "Redis", command, cwd }, (line) =>
    line.includes("Ready to accept connections"),
  )
  return { ...controls, url: `redis://127.0.0.1:${port}` }
})

/** NL_TEST_REDIS_URL, or a new server. */
export const redisUrl = givenOr(redisVariable, startRedis)
