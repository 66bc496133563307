import { Effect, Layer, Record } from "effect"
import { ConfigError } from "../config/config-error.ts"
import type { ExternalSystem } from "../config/external-system.ts"
import { Settings } from "../config/settings.ts"
import { Dispatcher, type Driver } from "./dispatcher.ts"
import { plainDriver } from "./plain-driver.ts"

const driverOf = (name: string, system: ExternalSystem, zone: string | undefined): Effect.Effect<Driver, ConfigError> =>
  system.driver === "http" && !system.mapping
    ? Effect.succeed(plainDriver(system))
    : // JSONata is loaded only by a site that uses it.
      Effect.promise(() => import("./mapping/mapped-driver.ts")).pipe(
        Effect.flatMap(({ mappedDriver }) => mappedDriver(system, zone)),
        Effect.mapError(({ message }) => new ConfigError({ message: `nl.task.external-systems.${name}.${message}` })),
      )

/** A driver for each external system of the configuration. */
export const driversLayer: Layer.Layer<Dispatcher, ConfigError, Settings> = Layer.effect(
  Dispatcher,
  Effect.gen(function* () {
    const { "external-systems": systems, "time-zone": zone } = yield* Settings
    const drivers = yield* Effect.all(Record.map(systems, (system, name) => driverOf(name, system, zone)))
    return new Map(Object.entries(drivers))
  }),
)
