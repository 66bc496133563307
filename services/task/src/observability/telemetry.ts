import { Effect, Layer, Logger, References } from "effect"
import { Settings } from "../config/settings.ts"

const levels = { debug: "Debug", info: "Info", warn: "Warn", error: "Error" } as const

/** Loaded only when used: the exporter brings Effect's HTTP client with it. */
const tracing = (url: string) =>
  Effect.promise(async () => {
    const { OtlpSerialization, OtlpTracer } = await import("effect/observability")
    const { FetchHttpClient } = await import("effect/http")
    const endpoint = `${url.replace(/\/(v1\/traces)?$/, "")}/v1/traces`
    return OtlpTracer.layer({ url: endpoint, resource: { serviceName: "nl-task" }, exportInterval: "1 second" }).pipe(
      Layer.provide([OtlpSerialization.layerJson, FetchHttpClient.layer]),
    )
  })

/** Logs, and traces if a collector is configured. Both log formats quote what users wrote, so it cannot forge a line. */
export const telemetryLayer = Layer.unwrap(
  Effect.gen(function* () {
    const { log, otlp } = yield* Settings
    const format = log.format ?? (process.stdout.isTTY ? "text" : "json")
    return Layer.mergeAll(
      Logger.layer([format === "json" ? Logger.consoleJson : Logger.consoleLogFmt]),
      Layer.succeed(References.MinimumLogLevel, levels[log.level]),
      otlp ? yield* tracing(otlp.url) : Layer.succeed(References.TracerEnabled, false),
    )
  }),
)
