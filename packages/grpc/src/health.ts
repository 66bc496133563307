import { type HealthCheckRequest, type HealthCheckResponse, HealthService } from "@nl-task/contracts/standard"
import { Effect, Schedule, Stream } from "effect"
import { RpcError } from "./rpc-error.ts"
import { implement, type Service } from "./service.ts"

/** grpc.health.v1. The server and each of its services are healthy together. */
export const health = (services: ReadonlyArray<string>, ready: Effect.Effect<boolean>): Service => {
  const names = ["", ...services]
  const current = Effect.map(ready, (up): HealthCheckResponse => ({ status: up ? "SERVING" : "NOT_SERVING" }))
  const statusOf = ({ service }: HealthCheckRequest) =>
    names.includes(service) ? current : Effect.succeed<HealthCheckResponse>({ status: "SERVICE_UNKNOWN" })
  return implement(HealthService, {
    check: ({ service }) =>
      names.includes(service)
        ? current
        : Effect.fail(new RpcError({ code: "NOT_FOUND", reason: undefined, message: "Unknown service" })),
    list: () => Effect.map(current, (now) => ({ statuses: Object.fromEntries(names.map((name) => [name, now])) })),
    watch: (request) => Stream.changes(Stream.fromEffectSchedule(statusOf(request), Schedule.spaced("1 second"))),
  })
}
