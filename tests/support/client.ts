import { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import * as contract from "@nl-task/contracts"
import { type ClientOptions, connect } from "@nl-task/grpc"
import { Effect, Record, Stream } from "effect"
import type { TestScope } from "./scope.ts"

const methods = { ...TransportTaskServiceService, ...TaskAdminServiceService }
const nameOf = ({ path }: { path: string }) => path.slice(path.lastIndexOf("/") + 1)
const paths = new Map(Object.values(methods).map((method) => [nameOf(method), method.path]))

export interface CallOptions {
  readonly token?: string | undefined
  readonly headers?: Record<string, string>
  readonly signal?: AbortSignal
}

/** A call that the gateway answered with an error. */
export class CallError extends Error {
  readonly status: number
  /** Of its ErrorInfo, such as "TASK_NOT_FOUND". */
  readonly reason: string | undefined
  readonly details: Array<Record<string, unknown>>

  constructor(call: string, status: number, body: { message: string; details: Array<Record<string, unknown>> }) {
    super(`${call}: ${body.message}`)
    this.status = status
    this.details = body.details
    this.reason = body.details.find((detail) => "reason" in detail)?.reason as string | undefined
  }
}

/** Calls by the JSON gateway, named as in the proto files: `call("GetTask", { taskId })`. */
export const jsonClient = (url: string, defaultToken?: string) => {
  const post = (name: string, body: unknown = {}, options: CallOptions = {}) => {
    const { token, headers, signal } = { token: defaultToken, ...options }
    const path = paths.get(name)
    if (!path) throw new Error(`The contract has no call ${name}`)
    return fetch(url + path, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
      signal,
    })
  }
  const call = async (name: string, body?: unknown, options?: CallOptions) => {
    const response = await post(name, body, options)
    const json = JSON.parse(await response.text())
    if (!response.ok) throw new CallError(name, response.status, json)
    return json
  }
  return { post, call }
}

/**
 * Calls by gRPC: `getTask({ taskId })` takes a partial message, and gives a promise that rejects with the RpcError.
 * `watchTasks` gives an async iterable.
 */
export const grpcClient = async (scope: TestScope, options: ClientOptions) => {
  const client = await scope.run(connect(methods, options))
  return Record.map(methods, (method, key) => (request: object = {}) => {
    const reply = client[key](Reflect.get(contract, `${nameOf(method)}Request`).fromPartial(request))
    return Effect.isEffect(reply) ? Effect.runPromise(reply) : Stream.toAsyncIterable(reply)
  })
}
