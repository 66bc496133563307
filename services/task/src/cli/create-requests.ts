import { createReadStream } from "node:fs"
import { buffer } from "node:stream/consumers"
import { CreateTaskRequest, limits, TransportTaskServiceService } from "@nl-task/contracts"
import { parseJson, requestFromJson } from "@nl-task/grpc"
import { Effect, Predicate, Result } from "effect"
import { type CliFailure, usage } from "./failure.ts"

type Json = Parameters<typeof requestFromJson>[1]

/** Reads as the JSON gateway does: a misspelt field is an error. */
export const requestOf = (json: Json, where: string): Result.Result<CreateTaskRequest, CliFailure> =>
  Result.mapError(requestFromJson(TransportTaskServiceService.createTask, json), ({ message }) =>
    usage(`${where}: ${message}`),
  )

export const jsonOf = (bytes: Uint8Array, where: string): Result.Result<Json, CliFailure> =>
  Result.mapError(parseJson(bytes), ({ message }) => usage(message.replace("The body", () => where)))

const itemsOf = (json: Json): ReadonlyArray<Json> => {
  if (Array.isArray(json)) return json
  const isBatch = Predicate.isObject(json) && Object.keys(json).length === 1 && Array.isArray(json.requests)
  return isBatch ? (json.requests as Array<Json>) : [json]
}

/** Latin-1 keeps every byte as it is, for the one decoder to judge. */
const linesOf = (bytes: Buffer, name: string) =>
  bytes
    .toString("latin1")
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? jsonOf(Buffer.from(line, "latin1"), `${name}, line ${index + 1},`) : []))

/** The whole file is read and checked before anything is created, so it must fit in memory many times over. */
const mostFileBytes = 32 * 2 ** 20

const readBytes = (path: string, name: string) =>
  Effect.tryPromise({
    try: () => buffer(createReadStream(path, { fd: path === "-" ? 0 : undefined, end: mostFileBytes })),
    catch: (error) => usage(`${name} cannot be read: ${(error as Error).message}`),
  }).pipe(
    Effect.filterOrFail(
      (bytes) => bytes.length <= mostFileBytes,
      () => usage(`${name} is larger than ${mostFileBytes / 2 ** 20} MiB; split it`),
    ),
  )

export const readRequests = Effect.fnUntraced(function* (path: string) {
  const name = path === "-" ? "The input" : path
  const bytes = yield* readBytes(path, name)
  const items = yield* Effect.fromResult(
    /\.(jsonl|ndjson)$/i.test(path) ? Result.all(linesOf(bytes, name)) : Result.map(jsonOf(bytes, name), itemsOf),
  ).pipe(
    Effect.mapError(({ message }) =>
      usage(message, "A file holds one JSON value. One named *.jsonl holds one a line."),
    ),
  )
  if (items.length === 0 || !bytes.includes("{")) return yield* usage(`${name} holds no task`)
  return yield* Effect.fromResult(Result.all(items.map((item, index) => requestOf(item, `${name}, task ${index + 1}`))))
})

/** Leaves room for the reply, which repeats every code and adds to it. */
const batchBytes = limits.messageBytes / 2

export const batchesOf = (requests: ReadonlyArray<CreateTaskRequest>): ReadonlyArray<Array<CreateTaskRequest>> => {
  const batches: Array<Array<CreateTaskRequest>> = []
  let bytes = 0
  for (const request of requests) {
    const size = CreateTaskRequest.encode(request).finish().length
    const last = batches.at(-1)
    if (last && last.length < limits.batchSize && (bytes += size) <= batchBytes) last.push(request)
    else {
      batches.push([request])
      bytes = size
    }
  }
  return batches
}
