import { cleanText } from "@nl-task/contracts"
import { Effect, Record } from "effect"
import { CallFailure, type Hide, hiding } from "../call-failure.ts"
import type { ExternalSystem } from "../config/external-system.ts"
import { httpCall, type HttpCall, type HttpReply } from "../http-call.ts"

export interface Request extends Omit<HttpCall, "url" | "tls"> {
  /** Starts with "/", and is already URL-encoded. */
  readonly path: string
}

export interface Reply extends HttpReply {
  /** For any text of it that is kept. Vendors refuse under HTTP 200 too. */
  readonly hide: Hide
}

export type Send = (request: Request) => Effect.Effect<Reply, CallFailure>

const credentialName = /token|secret|key|password/i

const lowerCased = (headers: Readonly<Record<string, string>> = {}) =>
  Record.mapKeys(headers, (name) => name.toLowerCase())

/** Sends to paths below the system's `url`, with its headers. */
export const endpointOf = ({ url, headers, tls, mapping }: ExternalSystem): Send => {
  const { origin, pathname, search, searchParams } = new URL(url)
  const base = origin + pathname.replace(/\/+$/, "")
  const common = lowerCased(headers)
  const vars = Object.entries(mapping?.vars ?? {}).filter(([name]) => credentialName.test(name))
  const hide = hiding([...Object.values(common), ...searchParams.values(), ...vars.map(([, value]) => value)])
  return (request) =>
    httpCall({
      ...request,
      url: base + request.path + (request.path.includes("?") ? search.replace("?", "&") : search),
      headers: request.headers ? { ...common, ...lowerCased(request.headers) } : common,
      tls,
    }).pipe(Effect.map((reply) => ({ ...reply, hide })))
}

export const isSuccess = ({ status }: HttpReply): boolean => status >= 200 && status < 300

/** A reply in a line, for the task's history. */
export const describeReply = ({ status, body, hide }: Reply): string =>
  `HTTP ${status} ${cleanText(hide(body).trim(), 300)}`.trim()

/** The call may or may not have had its effect. */
export const unclearReply = (reply: Reply, why?: string): CallFailure =>
  new CallFailure({
    kind: "unknown",
    message: why ? `${reply.hide(why)}: ${describeReply(reply)}` : describeReply(reply),
  })
