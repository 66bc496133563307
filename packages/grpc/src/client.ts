import { isIP } from "node:net"
import { checkServerIdentity } from "node:tls"
import * as grpc from "@grpc/grpc-js"
import { limits } from "@nl-task/contracts"
import { Effect, Record, type Scope, Stream } from "effect"
import { type ClientTls, splitAddress } from "./address.ts"
import { fromGrpcStatus, type RpcError } from "./rpc-error.ts"
import type { Definition, ReplyOf, RequestOf } from "./service.ts"
import { currentTraceparent } from "./trace.ts"

export interface ClientOptions {
  /** "host:port". */
  readonly target: string
  readonly tls?: ClientTls | undefined
  /** Sent as `authorization: Bearer <token>`. */
  readonly token?: string | undefined
  /** The deadline of each unary call. 30 s unless set. */
  readonly timeoutMs?: number | undefined
}

/** Requests are whole messages: build them with the generated `create`. */
export type Client<D extends Definition> = { readonly [K in keyof D]: (request: RequestOf<D[K]>) => ReplyOf<D[K]> }

const pem = (text: string | undefined) => (text === undefined ? null : Buffer.from(text))

const secure = (target: string, { ca, key, cert, serverName }: ClientTls) => {
  const name = serverName ?? splitAddress(target).host
  return {
    credentials: grpc.credentials.createSsl(pem(ca), pem(key), pem(cert), {
      checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
    }),
    // Bun refuses an IP address as the name in the handshake. The certificate is still checked against the address.
    options:
      name === serverName || isIP(name) ? { "grpc.ssl_target_name_override": isIP(name) ? "ip.invalid" : name } : {},
  }
}

const open = ({ target, tls }: ClientOptions) => {
  const { credentials, options } = tls
    ? secure(target, tls)
    : { credentials: grpc.credentials.createInsecure(), options: {} }
  return new grpc.Client(target, credentials, {
    "grpc.max_receive_message_length": limits.messageBytes,
    "grpc.enable_channelz": 0,
    "grpc.enable_retries": 0,
    "grpc.enable_http_proxy": 0,
    // Each client has a connection of its own: a burst of cancellations closes a whole connection.
    "grpc.use_local_subchannel_pool": 1,
    // By default a peer that is back would be noticed up to two minutes late.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.dns_min_time_between_resolutions_ms": 1000,
    ...options,
  })
}

/**
 * A connection that a firewall has forgotten stays open and silent, and grpc-js would go on using it. Pings are no
 * cure, since servers hang up on clients that send them often. So a connection is replaced when a call was given up
 * after a long wait in which no other was answered. Calls in flight run on to their end on the old one.
 */
const makeLink = (options: ClientOptions, timeoutMs: number) => {
  let client = open(options)
  let freshAt = 0
  let isClosed = false
  return {
    client: () => client,
    callBegins: () => {
      const startedAt = performance.now()
      return (error: grpc.ServiceError | null) => {
        const now = performance.now()
        if (error?.code === grpc.status.DEADLINE_EXCEEDED || error?.code === grpc.status.CANCELLED) {
          if (isClosed || freshAt > startedAt || now - startedAt < timeoutMs / 2) return
          client.close()
          client = open(options)
        }
        freshAt = now
      }
    },
    close: () => {
      isClosed = true
      client.close()
    },
  }
}

/** A client for the life of the scope. It connects at the first call, and again after any outage. */
export const connect = Effect.fnUntraced(function* <D extends Definition>(
  definition: D,
  options: ClientOptions,
): Effect.fn.Return<Client<D>, never, Scope.Scope> {
  const timeoutMs = options.timeoutMs ?? 30_000
  const link = yield* Effect.acquireRelease(
    Effect.sync(() => makeLink(options, timeoutMs)),
    ({ close }) => Effect.sync(close),
  )
  const metadata = Effect.map(currentTraceparent, (traceparent) => {
    const headers = new grpc.Metadata()
    if (options.token !== undefined) headers.set("authorization", `Bearer ${options.token}`)
    if (traceparent !== undefined) headers.set("traceparent", traceparent)
    return headers
  })

  const unary = (method: grpc.MethodDefinition<unknown, unknown>) => (request: unknown) =>
    Effect.flatMap(metadata, (headers) =>
      Effect.callback<unknown, RpcError>((resume) => {
        const ended = link.callBegins()
        const call = link
          .client()
          .makeUnaryRequest(
            method.path,
            method.requestSerialize,
            method.responseDeserialize,
            request,
            headers,
            { deadline: Date.now() + timeoutMs },
            (error, response) => {
              ended(error)
              resume(error ? Effect.fail(fromGrpcStatus(error)) : Effect.succeed(response))
            },
          )
        return Effect.sync(() => call.cancel())
      }),
    )

  const stream = (method: grpc.MethodDefinition<unknown, unknown>) => (request: unknown) =>
    Effect.flatMap(metadata, (headers) =>
      Effect.acquireRelease(
        Effect.sync(() =>
          link
            .client()
            .makeServerStreamRequest(method.path, method.requestSerialize, method.responseDeserialize, request, headers)
            // The cancel below raises an error after the reader has gone.
            .on("error", () => {}),
        ),
        (call) => Effect.sync(() => call.cancel()),
      ),
    ).pipe(
      Effect.map((call) =>
        Stream.fromAsyncIterable(
          // No `return`: it would wait for the next message, and so hold up an interruption.
          { [Symbol.asyncIterator]: () => withoutReturn(call[Symbol.asyncIterator]()) },
          (error) => fromGrpcStatus(error as grpc.ServiceError),
        ),
      ),
      Stream.unwrap,
    )

  return Record.map(definition, (method) => (method.responseStream ? stream(method) : unary(method))) as Client<D>
})

const withoutReturn = <A>(iterator: AsyncIterator<A>): AsyncIterator<A> => ({ next: () => iterator.next() })
