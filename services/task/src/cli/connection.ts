import { X509Certificate } from "node:crypto"
import { readFileSync } from "node:fs"
import { createSecureContext, rootCertificates } from "node:tls"
import { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import { type Client, type ClientOptions, type ClientTls, connect, RpcError } from "@nl-task/grpc"
import { Config, Effect, Schema } from "effect"
import { type Command, Flag } from "effect/cli"
import type { Settings } from "../config/settings.ts"
import { HostPort } from "../config/values.ts"
import { failureOfCall, usage } from "./failure.ts"
import { duration, json, maybe, text } from "./flags.ts"
import { settingsOf } from "./lazy.ts"

const variableOf = (flag: string) => `NL_TASK_${flag.toUpperCase().replaceAll("-", "_")}`

const setting = (name: string, metavar: string, description: string) =>
  text(name, metavar, `${description} (${variableOf(name)})`).pipe(
    Flag.withFallbackConfig(Config.String(variableOf(name))),
    maybe,
  )

/** There is no flag for the token itself: other users of a machine can read its command lines. */
export const clientFlags = {
  json,
  address: maybe(text("address", "HOST:PORT", "The service's gRPC address (NL_TASK_ADDRESS; default 127.0.0.1:50051)")),
  config: text("config", "FILE", "Take the address, a token and TLS from its configuration (NL_TASK_CONFIG)").pipe(
    Flag.withAlias("c"),
    maybe,
  ),
  tokenFile: maybe(text("token-file", "FILE", "A file with the token (NL_TASK_TOKEN_FILE, or NL_TASK_TOKEN itself)")),
  tls: Flag.Boolean("tls").pipe(
    Flag.withoutNegation,
    Flag.withDescription("Use TLS; any --tls-… flag implies it (NL_TASK_TLS)"),
    Flag.withFallbackConfig(Config.Boolean("NL_TASK_TLS")),
    Flag.withDefault(false),
  ),
  ca: setting("tls-ca", "FILE", "The authority to trust"),
  cert: setting("tls-cert", "FILE", "A client certificate"),
  key: setting("tls-key", "FILE", "Its key"),
  serverName: setting("tls-server-name", "NAME", "The name in the server's certificate"),
  timeoutMs: maybe(duration("timeout", "The time limit of each call (default 30s)")),
}
export type ClientFlags = Command.Command.Config.Infer<typeof clientFlags>

const fromEnvironment = (flag: string) => process.env[variableOf(flag)] || undefined

const readFile = (flag: string, path: string | undefined) =>
  Effect.try({
    try: () => (path === undefined ? undefined : readFileSync(path, "utf8").trim()),
    // Without the path, which may be a secret given by mistake.
    catch: (error) => usage(`The file of --${flag} cannot be read (${(error as NodeJS.ErrnoException).code})`),
  })

/** How a program on the service's own machine reaches it. */
const optionsIn = ({ grpc: { listen, tls }, tokens }: Settings["Service"]): ClientOptions => {
  const withRole = (wanted: string) => Object.values(tokens).find(({ role }) => role === wanted)?.token
  return {
    target: listen.replace(/^0\.0\.0\.0:/, "127.0.0.1:").replace(/^\[::\]:/, "[::1]:"),
    token: withRole("operator") ?? withRole("viewer"),
    tls: tls && {
      ca: [tls.cert, ...rootCertificates].join("\n"),
      serverName: /DNS:([^,]+)/.exec(new X509Certificate(tls.cert).subjectAltName ?? "")?.[1]?.replace("*", "nl-task"),
    },
  }
}

const tokenOf = Effect.fnUntraced(function* ({ tokenFile }: ClientFlags) {
  const token =
    (yield* readFile("token-file", tokenFile)) ??
    fromEnvironment("token")?.trim() ??
    (yield* readFile("token-file", fromEnvironment("token-file")))
  if (token === undefined || /^[!-~]+$/.test(token)) return token
  return yield* usage("The token must be one word of ASCII text, with nothing else in its file or variable")
})

const tlsOf = Effect.fnUntraced(function* (flags: ClientFlags, configured: ClientTls | undefined) {
  if (!(flags.tls || flags.ca || flags.cert || flags.key || flags.serverName || configured)) return undefined
  if (!flags.cert !== !flags.key) return yield* usage("--tls-cert and --tls-key go together; give both")
  const pem = {
    ca: (yield* readFile("tls-ca", flags.ca)) ?? configured?.ca,
    cert: yield* readFile("tls-cert", flags.cert),
    key: yield* readFile("tls-key", flags.key),
  }
  yield* Effect.try({
    try: () => createSecureContext(pem),
    catch: (error) => usage(`The --tls files cannot be used: ${String(error)}`, "Each must be PEM text."),
  })
  return { ...pem, serverName: flags.serverName ?? configured?.serverName }
})

const optionsOf = Effect.fnUntraced(function* (flags: ClientFlags) {
  const file = flags.config ?? fromEnvironment("config")
  const settings = file === undefined ? undefined : yield* settingsOf(file)
  const configured = yield* Effect.try({
    try: () => settings && optionsIn(settings),
    catch: (error) => usage(`nl.task.grpc.tls.cert of ${file} is not a certificate: ${String(error)}`),
  })
  // A variable left over in the shell must not send a command to another site than the one that --config names.
  const address = flags.address ?? (flags.config ? undefined : fromEnvironment("address"))
  const target = address ?? configured?.target ?? "127.0.0.1:50051"
  if (!Schema.is(HostPort)(target) || target.endsWith(":0")) {
    return yield* usage(`${target} is not an address to call`, 'Give the gRPC "host:port" with --address.')
  }
  const token = (yield* tokenOf(flags)) ?? configured?.token
  return { target, token, tls: yield* tlsOf(flags, configured?.tls), timeoutMs: flags.timeoutMs }
})

const methods = { ...TransportTaskServiceService, ...TaskAdminServiceService }
export type Service = Client<typeof methods>

/** Runs a command as a client of the service. */
export const withService = <A, E>(flags: ClientFlags, use: (service: Service) => Effect.Effect<A, E>) =>
  Effect.flatMap(optionsOf(flags), (options) =>
    Effect.flatMap(connect(methods, options), use).pipe(
      Effect.mapError((error) =>
        error instanceof RpcError ? failureOfCall(options.target, error) : (error as Exclude<E, RpcError>),
      ),
      Effect.scoped,
    ),
  )
