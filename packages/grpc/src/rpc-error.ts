import { Metadata, type ServiceError, status, type StatusObject } from "@grpc/grpc-js"
import { cleanText, errorDomain, type Reason, reasons } from "@nl-task/contracts"
import { BadRequest, ErrorInfo, RetryInfo, Status } from "@nl-task/contracts/standard"
import { Data, Result } from "effect"

export type Code = keyof typeof status

export interface Violation {
  readonly field: string
  readonly description: string
}

interface Details {
  readonly metadata?: Readonly<Record<string, string>> | undefined
  readonly violations?: ReadonlyArray<Violation> | undefined
  readonly retryAfterMs?: number | undefined
}

/** A failed call, on either side. `reason` is undefined if the peer sent no ErrorInfo, or was never reached. */
export class RpcError extends Data.TaggedError("RpcError")<
  { readonly code: Code; readonly reason: Reason | undefined; readonly message: string } & Details
> {}

export const rpcError = (reason: Reason, message: string, details: Details = {}): RpcError =>
  new RpcError({ code: reasons[reason], reason, message, ...details })

const detailsKey = "grpc-status-details-bin"
const typeUrl = (name: string) => `type.googleapis.com/google.rpc.${name}`

// Java refuses trailers past 8 KiB, and a status message is percent-encoded at up to nine bytes a character.
const clip = (text: string, bytes: number) =>
  cleanText(Buffer.byteLength(text) <= bytes ? text : `${Buffer.from(text).subarray(0, bytes).toString()}…`)

const detailsOf = ({ reason, metadata = {}, violations = [], retryAfterMs }: RpcError) => {
  const details: Array<{ name: string; bytes: Uint8Array; json: object }> = []
  if (reason !== undefined) {
    const info = { reason, domain: errorDomain, metadata }
    details.push({ name: "ErrorInfo", bytes: ErrorInfo.encode(info).finish(), json: info })
  }
  if (violations.length > 0) {
    const fieldViolations = violations
      .slice(0, 8)
      .map(({ field, description }) => ({ field: clip(field, 60), description: clip(description, 150) }))
    const bytes = BadRequest.encode(BadRequest.fromPartial({ fieldViolations })).finish()
    details.push({ name: "BadRequest", bytes, json: { fieldViolations } })
  }
  if (retryAfterMs !== undefined) {
    const retryDelay = { seconds: String(Math.floor(retryAfterMs / 1000)), nanos: (retryAfterMs % 1000) * 1e6 }
    const json = { retryDelay: `${retryAfterMs / 1000}s` }
    details.push({ name: "RetryInfo", bytes: RetryInfo.encode({ retryDelay }).finish(), json })
  }
  return details
}

export const toGrpcStatus = (error: RpcError): StatusObject => {
  const code = status[error.code]
  const message = clip(error.message, 900)
  const details = detailsOf(error).map(({ name, bytes }) => ({ typeUrl: typeUrl(name), value: Buffer.from(bytes) }))
  const metadata = new Metadata()
  metadata.set(detailsKey, Buffer.from(Status.encode({ code, message, details }).finish()))
  return { code, details: message, metadata }
}

/** google.rpc.Status in proto3 JSON. */
export const toJsonStatus = (error: RpcError) => ({
  code: status[error.code],
  message: cleanText(error.message),
  details: detailsOf(error).map(({ name, json }) => ({ "@type": typeUrl(name), ...json })),
})

const isReason = (text: string): text is Reason => Object.hasOwn(reasons, text)

const readDetails = (bytes: Buffer) => {
  const { details } = Status.decode(bytes)
  const find = (name: string) => details.find((detail) => detail.typeUrl === typeUrl(name))?.value ?? Buffer.alloc(0)
  const { reason, metadata } = ErrorInfo.decode(find("ErrorInfo"))
  const { retryDelay } = RetryInfo.decode(find("RetryInfo"))
  return {
    reason: isReason(reason) ? reason : undefined,
    metadata,
    violations: BadRequest.decode(find("BadRequest")).fieldViolations.map(({ field, description }) => ({
      field,
      description,
    })),
    retryAfterMs: retryDelay && Number(retryDelay.seconds) * 1000 + retryDelay.nanos / 1e6,
  }
}

export const fromGrpcStatus = (error: ServiceError): RpcError => {
  const [bytes] = error.metadata?.get(detailsKey) ?? []
  const details = Buffer.isBuffer(bytes) ? Result.getOrUndefined(Result.try(() => readDetails(bytes))) : undefined
  const code = (status[error.code] ?? "UNKNOWN") as Code
  return new RpcError({
    code,
    reason: undefined,
    message: error.details?.replace(/\.? Resolution note: *$/, "") || code,
    ...details,
  })
}
