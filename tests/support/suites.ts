import { describe, test } from "bun:test"
import * as servers from "@nl-task/servers"
import { Effect } from "effect"

const unlessGiven = (variable: string, find: Effect.Effect<unknown, servers.MissingProgram>) =>
  process.env[variable] ? Effect.void : find

/** Set by `bun run test` when it could not set Pulsar up. */
const pulsarFault = process.env.NL_TEST_PULSAR_FAULT

const finders: Record<string, Effect.Effect<unknown, { message: string }>> = {
  postgres: unlessGiven(servers.postgresVariable, servers.findPostgres),
  redis: unlessGiven(servers.redisVariable, servers.findRedis),
  pulsar: pulsarFault ? Effect.fail({ message: pulsarFault }) : unlessGiven(servers.pulsarVariable, servers.findPulsar),
  "own-postgres": servers.findPostgres,
  "own-redis": servers.findRedis,
  "own-pulsar": pulsarFault ? Effect.fail({ message: pulsarFault }) : servers.findPulsar,
}

/**
 * A suite that needs "postgres", "redis" or "pulsar" (the shared one, which a URL can replace), "own-postgres",
 * "own-redis" or "own-pulsar" (one to kill), or any other program on PATH. If one is missing the suite is
 * skipped, with the reason in its name; with CI set, it fails.
 */
export const describeWith = (needs: ReadonlyArray<string>, name: string, body: () => void): void => {
  const reason = Effect.runSync(
    Effect.match(
      Effect.forEach(needs, (need) => finders[need] ?? servers.findProgram(need)),
      { onSuccess: () => undefined, onFailure: ({ message }) => message },
    ),
  )
  if (reason === undefined) describe(name, body)
  else if (!process.env.CI) describe.skip(`${name} [${reason}]`, body)
  else
    test(name, () => {
      throw new Error(`CI skips nothing, and ${reason}`)
    })
}

const needing =
  (...needs: Array<string>) =>
  (name: string, body: () => void) =>
    describeWith(needs, name, body)

export const describePostgres = needing("postgres")
export const describePulsar = needing("pulsar")
/** The `mq` channel: Pulsar and Redis. */
export const describeMq = needing("pulsar", "redis")
export const describeChromium = needing("chromium")
export const describeGrpcurl = needing("grpcurl")

/** For playwright-core's `executablePath`, inside `describeChromium`. */
export const chromiumPath = () => Effect.runSync(servers.findProgram("chromium"))
