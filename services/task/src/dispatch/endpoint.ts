import { cleanText } from "@nl-task/contracts"
import { Effect, Record } from "effect"
import { CallFailure } from "../call-failure.ts"
import type { ExternalSystem } from "../config/external-system.ts"
import { httpCall, type HttpCall, type HttpReply } from "../http-call.ts"

export interface Request extends Omit<HttpCall, "url" | "tls"> {
  /** Starts with "/", and is already URL-encoded. */
  readonly path: string
}

export type Send = (request: Request) => Effect.Effect<HttpReply, CallFailure>

const lowerCased = (headers: Readonly<Record<string, string>> = {}) =>
  Record.mapKeys(headers, (name) => name.toLowerCase())

/** Sends to paths below the system's `url`, with its headers. */
export const endpointOf = ({ url, headers, tls }: ExternalSystem): Send => {
  const { origin, pathname, search } = new URL(url)
  const base = origin + pathname.replace(/\/+$/, "")
  const common = lowerCased(headers)
  const secrets = Object.values(common).flatMap((value) => value.match(/\S{8,}/g) ?? [])
  // A refusal may quote the credential that it refuses, and it goes into the task's history.
  const discreet = (reply: HttpReply): HttpReply =>
    isSuccess(reply)
      ? reply
      : { ...reply, body: secrets.reduce((body, secret) => body.replaceAll(secret, "…"), reply.body) }
  return (request) =>
    httpCall({
      ...request,
      url: base + request.path + (request.path.includes("?") ? search.replace("?", "&") : search),
      headers: request.headers ? { ...common, ...lowerCased(request.headers) } : common,
      tls,
    }).pipe(Effect.map(discreet))
}

export const isSuccess = ({ status }: HttpReply): boolean => status >= 200 && status < 300

/** A reply in a line, for the task's history. */
export const describeReply = ({ status, body }: HttpReply): string =>
  `HTTP ${status} ${cleanText(body.trim(), 300)}`.trim()

/** The call may or may not have had its effect. */
export const unclearReply = (reply: HttpReply, why?: string): CallFailure =>
  new CallFailure({ kind: "unknown", message: why ? `${why}: ${describeReply(reply)}` : describeReply(reply) })
