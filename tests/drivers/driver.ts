import { Task } from "@nl-task/contracts"
import { Effect, Layer } from "effect"
import { parseSettings } from "../../services/task/src/config/load.ts"
import { Settings } from "../../services/task/src/config/settings.ts"
import { Dispatcher } from "../../services/task/src/dispatch/dispatcher.ts"
import { driversLayer } from "../../services/task/src/dispatch/drivers.ts"

/** The driver of one entry under `external-systems`, without the service around it. */
export const driverFor = (system) => {
  const task = {
    "callback-type": "grpc",
    owners: { LMS: { target: "127.0.0.1:1" } },
    "external-systems": { X: system },
  }
  const settings = Layer.effect(Settings, parseSettings(JSON.stringify({ nl: { task } }), "."))
  const driver = Dispatcher.useSync((drivers) => drivers.get("X"))
  return Effect.runPromise(Effect.provide(driver, Layer.provide(driversLayer, settings)))
}

/** Makes a call, and gives its reply or its failure. */
export const calling = (driver, call, fields = {}) => {
  const task = Task.fromPartial({ id: "7", orderName: "7", startPointCode: "A", endPointCode: "B", ...fields })
  return Effect.runPromise(Effect.catch(driver[call]({ task, callId: "c1" }), Effect.succeed))
}

/** A vendor's API that answers as told, and notes each request. */
export const serving = (answer) => {
  const requests = []
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => {
      const { method, headers, url } = request
      requests.push({ method, headers, path: url.replace(server.url.origin, ""), body: await request.text() })
      return answer(request)
    },
  })
  return { url: server.url.origin, requests, [Symbol.asyncDispose]: () => server.stop(true) }
}
