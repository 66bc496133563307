import { cpSync, existsSync, renameSync } from "node:fs"
import { dirname, join } from "node:path"
import { Effect } from "effect"
import { runToEnd } from "./child.ts"
import type { StartError } from "./errors.ts"
import { cacheFolder, repositoryRoot } from "./folders.ts"
import { findProgram, missingProgram } from "./installed.ts"

const client = join(repositoryRoot, "node_modules/pulsar-client")
const addon = join(client, "lib/binding/pulsar.node")
const name = "The set-up of pulsar-client's addon"

const runInClient = (...args: Array<string>) => runToEnd({ name, command: [process.execPath, ...args], cwd: client })

const download = Effect.andThen(
  Effect.log("Downloading Apache's prebuilt addon of pulsar-client (once)"),
  runInClient(join(repositoryRoot, "node_modules/.bin/node-pre-gyp"), "install", "--fallback-to-build=false"),
)

const build = Effect.gen(function* () {
  yield* Effect.forEach(["micromamba", "g++", "node"], findProgram)
  yield* Effect.log("Building the addon of pulsar-client against conda-forge's libpulsar (once)")
  yield* runToEnd({ name, command: [join(import.meta.dir, "../pulsar/build-addon"), client] })
})

/** No reader ever sees half a file. */
const copyWhole = (from: string, to: string) => {
  const part = join(dirname(to), `${process.pid}.part`)
  cpSync(from, part)
  renameSync(part, to)
}

/**
 * Gives the installed pulsar-client its native addon: from the cache, else Apache's prebuilt one, else built here.
 * With CI set, nothing is asked of Apache's archive.
 */
export const installPulsarAddon: Effect.Effect<void, StartError> = Effect.gen(function* () {
  if (existsSync(addon)) return
  if (!existsSync(client)) return yield* missingProgram("pulsar-client", 'run "bun install"')
  const { version } = yield* Effect.promise(() => Bun.file(join(client, "package.json")).json())
  const cached = join(cacheFolder, `pulsar-addon-${version}-${process.platform}-${process.arch}`, "pulsar.node")
  if (existsSync(cached)) copyWhole(cached, addon)
  else {
    yield* process.env.CI ? build : Effect.catch(download, () => build)
    copyWhole(addon, cached)
  }
  // The second half of the package's own install script: the root certificates that it trusts.
  yield* runInClient("GenCertFile.js")
})
