import { existsSync } from "node:fs"
import { join } from "node:path"
import { Effect, type Scope } from "effect"
import { runToEnd } from "./child.ts"
import type { MissingProgram, StartError } from "./errors.ts"
import { cacheFolder, temporaryFolder } from "./folders.ts"
import { findProgram } from "./installed.ts"
import { freePort } from "./ports.ts"
import { installPulsarAddon } from "./pulsar-addon.ts"
import { givenOr, type Server, supervise } from "./server.ts"

export const pulsarVariable = "NL_TEST_PULSAR_URL"

export interface Broker extends Server {
  /** The base of its REST API. */
  readonly adminUrl: string
}

const scripts = join(import.meta.dir, "../pulsar")
const hasJars = () => existsSync(join(cacheFolder, "pulsar-broker"))

/** Java runs the broker, and Maven fetches it the first time. */
export const findPulsar: Effect.Effect<string, MissingProgram> = Effect.tap(findProgram("java"), () =>
  hasJars() ? Effect.void : findProgram("mvn"),
)

/** Downloads the broker's jars, unless they are cached. */
export const installPulsar: Effect.Effect<void, StartError> = Effect.gen(function* () {
  yield* findPulsar
  if (hasJars()) return
  yield* Effect.log("Downloading Apache Pulsar from Maven Central (240 MB, once)")
  yield* runToEnd({ name: "Maven", command: [join(scripts, "fetch-jars")] })
})

const hasNamespace = (adminUrl: string) =>
  Effect.tryPromise(async (signal) => {
    const reply = await fetch(`${adminUrl}/admin/v2/namespaces/public`, { signal })
    return (await reply.text()).includes("public/default")
  }).pipe(
    Effect.timeout("5 seconds"),
    Effect.orElseSucceed(() => false),
  )

/** A broker of the caller's own, and the client's addon. It takes up to 700 MB, and keeps its messages at a restart. */
export const startPulsar: Effect.Effect<Broker, StartError, Scope.Scope> = Effect.gen(function* () {
  yield* installPulsar
  yield* installPulsarAddon
  const folder = yield* temporaryFolder("pulsar")
  const [port, adminPort] = [yield* freePort, yield* freePort]
  const adminUrl = `http://127.0.0.1:${adminPort}`
  const controls = yield* supervise({
    name: "Pulsar",
    command: [join(scripts, "broker"), folder, String(port), String(adminPort)],
    isReady: hasNamespace(adminUrl),
  })
  return { ...controls, url: `pulsar://127.0.0.1:${port}`, adminUrl }
})

/** NL_TEST_PULSAR_URL, or a new broker. Either way the client's addon is installed. */
export const pulsarUrl = Effect.andThen(installPulsarAddon, givenOr(pulsarVariable, startPulsar))
