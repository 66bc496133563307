import { createRequire } from "node:module"
import { resolve } from "node:path"
import { Effect } from "effect"
import type * as Pulsar from "pulsar-client"
import { PulsarError, toPulsarError } from "./pulsar-error.ts"

export type Addon = typeof Pulsar

const remedy =
  'Get it with "npm rebuild pulsar-client" in the folder that holds node_modules, or set NL_TASK_PULSAR_CLIENT to ' +
  "the folder of an installed pulsar-client package (docs/channels.md). The grpc and feign channels need no addon"

/** Bundlers do not follow `createRequire`, so a program that never gets here runs without the package. */
export const loadAddon: Effect.Effect<Addon, PulsarError> = Effect.try({
  try: (): Addon => {
    const folder = process.env["NL_TASK_PULSAR_CLIENT"]
    return createRequire(import.meta.url)(folder ? resolve(folder) : "pulsar-client")
  },
  catch: (cause) => {
    const [firstLine] = toPulsarError(cause).message.split("\n")
    return new PulsarError({ message: `The native addon of pulsar-client cannot be loaded (${firstLine}). ${remedy}` })
  },
})
