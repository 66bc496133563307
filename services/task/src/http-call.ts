import { limits } from "@nl-task/contracts"
import { type ClientTls, collect, currentTraceparent } from "@nl-task/grpc"
import { Effect } from "effect"
import { CallFailure } from "./call-failure.ts"

export interface HttpCall {
  readonly method: string
  readonly url: string
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** JSON text. */
  readonly body?: string | undefined
  readonly tls?: ClientTls | undefined
  /** It only reads, so it does no harm if it arrives twice. */
  readonly isQuestion?: boolean | undefined
}

export interface HttpReply {
  readonly status: number
  readonly body: string
}

/** Failures from before the first byte of a request. Any other may have reached the peer. */
const unsentCodes = /^(ConnectionRefused|ECONNREFUSED|FailedToOpenSocket|ENOTFOUND|EAI_AGAIN)$|CERT|^UNABLE_TO_/

/**
 * A POST on a connection that a firewall has silently dropped has an unknown outcome, which can park a task. So none
 * is kept idle for Bun's usual five minutes. Its timer is coarse, and closes them some seconds later than this.
 */
const session = new Bun.FetchSession({ keepAlive: { idleTimeout: 1 } })

const readBounded = async (response: Response) => {
  const length = response.headers.get("content-length")
  const isPlain = length !== null && !response.headers.has("content-encoding")
  if (isPlain && Number(length) <= limits.replyBytes) return response.text()
  const bytes = await collect(response.body, (size) => size <= limits.replyBytes)
  if (!bytes) throw new Error(`The reply is larger than ${limits.replyBytes} bytes`)
  return new TextDecoder().decode(bytes)
}

/**
 * One HTTP request to an owner or external system. It follows no redirect and uses no proxy: addresses come from
 * the configuration, and a proxy's own 403 or 404 would be read as the peer's.
 */
export const httpCall = ({
  method,
  url,
  headers,
  body,
  tls,
  isQuestion = false,
}: HttpCall): Effect.Effect<HttpReply, CallFailure> =>
  Effect.flatMap(currentTraceparent, (traceparent) =>
    Effect.tryPromise({
      try: async (signal) => {
        const response = await session.fetch(url, {
          method,
          body,
          signal,
          tls,
          redirect: "manual",
          proxy: false,
          // When a reused connection dies, Bun sends a GET, PUT or DELETE again by itself. A POST it does not.
          keepalive: method === "POST" || isQuestion,
          headers: {
            ...(body !== undefined && { "content-type": "application/json" }),
            ...(traceparent && { traceparent }),
            ...headers,
          },
        })
        return { status: response.status, body: await readBounded(response) }
      },
      catch: (error) => {
        const code = String(Reflect.get(Object(error), "code") ?? "")
        // Only the host is named: a path or query may hold a secret, and Bun's own messages quote the URL.
        const cause = code || (error instanceof Error ? error.message : String(error))
        return new CallFailure({
          kind: unsentCodes.test(code) ? "unsent" : "unknown",
          message: `${URL.parse(url)?.host}: ${cause}`,
        })
      },
    }),
  )
