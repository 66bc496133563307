import { Effect, Layer } from "effect"
import type { ConfigError } from "../config/config-error.ts"
import { Settings } from "../config/settings.ts"
import { Dispatcher } from "./dispatcher.ts"
import { plainDriver } from "./plain-driver.ts"

/** A driver for each external system of the configuration. */
export const driversLayer: Layer.Layer<Dispatcher, ConfigError, Settings> = Layer.effect(
  Dispatcher,
  Effect.gen(function* () {
    const systems = Object.entries((yield* Settings)["external-systems"])
    return new Map(systems.map(([name, system]) => [name, plainDriver(system)]))
  }),
)
