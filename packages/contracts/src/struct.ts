import { type BinaryReader, type BinaryWriter, WireType } from "@bufbuild/protobuf/wire"

/**
 * google.protobuf.Struct as a plain object, in place of ts-proto's own codec. That one silently drops a key named
 * `__proto__` and turns a Date into `{}`, and it copies every payload twice on the way.
 */
type Fields = Record<string, unknown>

const { Varint, Bit64, LengthDelimited } = WireType
const tag = (field: number, type: WireType) => (field << 3) | type
const tags = {
  // Of Struct, its entries, and ListValue.
  first: tag(1, LengthDelimited),
  second: tag(2, LengthDelimited),
  // Of Value.
  null: tag(1, Varint),
  number: tag(2, Bit64),
  string: tag(3, LengthDelimited),
  bool: tag(4, Varint),
  struct: tag(5, LengthDelimited),
  list: tag(6, LengthDelimited),
}

/** Bounds the stack. Other protobuf runtimes give up earlier. */
const deepest = 50

const writeFields = (fields: Fields, writer: BinaryWriter): BinaryWriter => {
  for (const key of Object.keys(fields)) {
    if (fields[key] === undefined) continue
    writer.uint32(tags.first).fork().uint32(tags.first).string(key).uint32(tags.second).fork()
    writeValue(fields[key], writer).join().join()
  }
  return writer
}

const writeValue = (value: unknown, writer: BinaryWriter): BinaryWriter => {
  if (value === null || value === undefined) return writer.uint32(tags.null).uint32(0)
  if (typeof value === "number") return writer.uint32(tags.number).double(value)
  if (typeof value === "string") return writer.uint32(tags.string).string(value)
  if (typeof value === "boolean") return writer.uint32(tags.bool).bool(value)
  if (typeof value !== "object") throw new TypeError(`A payload cannot hold a ${typeof value}; send it as a string`)
  if (value instanceof Date) return writeValue(value.toJSON(), writer)
  if (!Array.isArray(value)) return writeFields(value as Fields, writer.uint32(tags.struct).fork()).join()
  writer.uint32(tags.list).fork()
  for (const item of value) writeValue(item, writer.uint32(tags.first).fork()).join()
  return writer.join()
}

/** Calls `read` for each field of a nested message, and skips those for which it gives false. */
const readMessage = (reader: BinaryReader, length: number, read: (tag: number) => unknown) => {
  const end = reader.pos + length
  if (end > reader.len) throw new RangeError("A payload ends early")
  while (reader.pos < end) {
    const next = reader.uint32()
    if (read(next) === false) reader.skip(next & 7, next >>> 3)
  }
}

const readFields = (reader: BinaryReader, length: number, depth: number): Fields => {
  const entries: Array<[string, unknown]> = []
  readMessage(reader, length, (outer) => {
    if (outer !== tags.first) return false
    const entry: [string, unknown] = ["", null]
    readMessage(reader, reader.uint32(), (inner) => {
      if (inner === tags.first) entry[0] = reader.string()
      else if (inner === tags.second) entry[1] = readValue(reader, depth)
      else return false
    })
    return entries.push(entry)
  })
  return Object.fromEntries(entries)
}

const readValue = (reader: BinaryReader, depth: number): unknown => {
  if (depth > deepest) throw new RangeError(`A payload is nested deeper than ${deepest} levels`)
  let value: unknown = null
  readMessage(reader, reader.uint32(), (kind) => {
    if (kind === tags.number) value = reader.double()
    else if (kind === tags.string) value = reader.string()
    else if (kind === tags.bool) value = reader.bool()
    else if (kind === tags.struct) value = readFields(reader, reader.uint32(), depth + 1)
    else if (kind === tags.list) {
      const items: Array<unknown> = (value = [])
      readMessage(reader, reader.uint32(), (item) => item === tags.first && items.push(readValue(reader, depth + 1)))
    } else return false
  })
  return value
}

/** What the generated code calls. */
export const Struct = {
  wrap: (fields: Fields): Fields => fields,
  unwrap: (fields: Fields): Fields => fields,
  encode: writeFields,
  decode: (reader: BinaryReader, length: number): Fields => readFields(reader, length, 1),
}
