import { type DescMessage, fromJson, type JsonValue, toJson } from "@bufbuild/protobuf"
import { BinaryReader, BinaryWriter } from "@bufbuild/protobuf/wire"
import { limits } from "@nl-task/contracts"
import { Predicate, Result } from "effect"
import { describeMethod, jsonCodecOf } from "./registry.ts"
import { type RpcError, rpcError } from "./rpc-error.ts"
import type { Definition, Method, RequestOf } from "./service.ts"

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error))

const attempt = <A>(what: string, read: () => A): Result.Result<A, RpcError> =>
  Result.try({ try: read, catch: (error) => rpcError("MALFORMED_REQUEST", `${what}: ${messageOf(error)}`) })

/** Reads a request, or failing that, the request without its expendable field. */
const salvaging = (method: Method, read: () => unknown, readWithout: (field: string) => unknown) =>
  Result.orElse(attempt("The request cannot be read", read), (error) => {
    const field = method.expendable
    if (field === undefined) return Result.fail(error)
    return attempt("The request cannot be read", () =>
      Object.assign({}, readWithout(field), { [field]: { dropped: error.message } }),
    )
  })

const withoutField = (bytes: Buffer, number: number | undefined) => {
  const reader = new BinaryReader(bytes)
  const writer = new BinaryWriter()
  while (reader.pos < reader.len) {
    const [field, wireType] = reader.tag()
    const value = reader.skip(wireType, field)
    if (field !== number) writer.tag(field, wireType).raw(value)
  }
  return Buffer.from(writer.finish())
}

const tooManyValues = () => new RangeError(`it holds more than ${limits.valuesPerMessage} values; send fewer at a time`)

/** Only its own fields are counted: those are the items of a batch, and a Struct is cheap in this form. */
const checkFieldCount = (bytes: Buffer) => {
  if (bytes.length <= 2 * limits.valuesPerMessage) return bytes
  const reader = new BinaryReader(bytes)
  for (let count = 0; reader.pos < reader.len; count++) {
    if (count === limits.valuesPerMessage) throw tooManyValues()
    const [field, wireType] = reader.tag()
    reader.skip(wireType, field)
  }
  return bytes
}

const checkValueCount = (json: JsonValue) => {
  const values = [json]
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue
    for (const item of Object.values(value)) if (values.push(item) > limits.valuesPerMessage) throw tooManyValues()
  }
  return json
}

export const decodeBinary = (method: Method, bytes: Buffer): Result.Result<unknown, RpcError> => {
  const { path, requestDeserialize } = method.definition
  return salvaging(
    method,
    () => requestDeserialize(checkFieldCount(bytes)),
    (field) =>
      requestDeserialize(withoutField(checkFieldCount(bytes), describeMethod(path).input.field[field]?.number)),
  )
}

const utf8 = new TextDecoder("utf-8", { fatal: true })

/** Parses a JSON body. A BOM is dropped, and an empty body is an empty object. */
export const parseJson = (body: Uint8Array): Result.Result<JsonValue, RpcError> =>
  Result.flatMap(
    attempt("The body is not UTF-8; save it as UTF-8", () => utf8.decode(body)),
    (text) => attempt("The body is not JSON", (): JsonValue => JSON.parse(text.trim() || "{}")),
  )

/** ts-proto's fromJSON ignores unknown fields and coerces values, so it gets only what protobuf-es has read and rewritten. */
const readJson = (input: DescMessage, json: JsonValue) =>
  jsonCodecOf(input).fromJSON(toJson(input, fromJson(input, checkValueCount(json))))

export const decodeJson = (method: Method, input: DescMessage, json: JsonValue): Result.Result<unknown, RpcError> => {
  const read = (value: JsonValue) => readJson(input, value)
  return salvaging(
    method,
    () => read(json),
    (field) => read(Predicate.isObject(json) ? { ...json, [field]: null } : json),
  )
}

/** For a client that takes requests as JSON, and must read them as the gateway does. */
export const requestFromJson = <M extends Definition[string]>(definition: M, json: JsonValue) =>
  attempt("The request cannot be read", () => readJson(describeMethod(definition.path).input, json) as RequestOf<M>)
