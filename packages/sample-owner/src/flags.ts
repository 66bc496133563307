import { type MqOptions, StartError } from "@nl-task/execute"
import { Config, Effect, Option } from "effect"
import { type Command, Flag } from "effect/cli"

const text = (name: string, description: string, fallback: string) =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.withDefault(fallback))

const optional = <A>(flag: Flag.Flag<A>, description: string) =>
  flag.pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

/** Other users of a machine can read a process's flags, but not its environment. */
const secret = (name: string, variable: string, description: string) =>
  optional(Flag.withFallbackConfig(Flag.String(name), Config.String(variable)), `${description} (or ${variable})`)

export const flagsOf = ({ name, ports }: { name: string; ports: { grpc: number; http: number } }) => ({
  database: text("database", "sqlite:PATH or postgres://…", `sqlite:data/${name.toLowerCase()}.db`),
  grpc: text("grpc", "Where TaskCommonService listens", `127.0.0.1:${ports.grpc}`),
  http: text("http", "Where the API and the feign endpoint listen", `127.0.0.1:${ports.http}`),
  token: secret("token", `${name}_TOKEN`, "What callers must present"),
  empty: Flag.Boolean("empty").pipe(Flag.withDescription("Start without sample data"), Flag.withDefault(false)),
  pulsar: optional(Flag.String("pulsar"), "Also consume callbacks from this broker"),
  redis: optional(Flag.String("redis"), "The Redis for markers, with --pulsar"),
  tenant: text("pulsar-tenant", "The tenant of the topic", "public"),
  namespace: text("pulsar-namespace", "The namespace of the topic", "default"),
  taskService: text("task-service", "nl-task's gRPC address, with --pulsar", "127.0.0.1:50051"),
  taskToken: secret("task-token", `${name}_TASK_TOKEN`, "This owner's token at nl-task"),
  backOffMs: optional(Flag.Int("back-off-ms"), "The first wait before a failed message comes again"),
  maxBackOffMs: optional(Flag.Int("max-back-off-ms"), "The longest such wait"),
})

export type Flags = Command.Command.Config.Infer<ReturnType<typeof flagsOf>>

export const mqOf = (flags: Flags): Effect.Effect<MqOptions | undefined, StartError> => {
  const { pulsar: url, tenant, namespace, redis, backOffMs, maxBackOffMs } = flags
  if (url === undefined) return Effect.succeed(undefined)
  if (redis === undefined) return Effect.fail(new StartError({ message: "--pulsar needs --redis redis://HOST:PORT" }))
  const taskService = { target: flags.taskService, token: flags.taskToken }
  return Effect.succeed({ pulsar: { url, tenant, namespace }, redis, taskService, backOffMs, maxBackOffMs })
}
