import { expect, test } from "bun:test"
import { fromBinary, fromJson, toBinary, toJson } from "@bufbuild/protobuf"
import { BinaryReader, BinaryWriter } from "@bufbuild/protobuf/wire"
import { StructSchema } from "@bufbuild/protobuf/wkt"
import * as fc from "fast-check"
import { Struct } from "./struct.ts"

const encode = (fields) => Struct.encode(fields, new BinaryWriter()).finish()
const decode = (bytes) => Struct.decode(new BinaryReader(bytes), bytes.length)

test("agrees with protobuf-es, in both directions", async () => {
  const key = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("__proto__", "constructor", "toJSON"))
  await fc.assert(
    fc.property(fc.dictionary(key, fc.jsonValue({ maxDepth: 4 })), (fields) => {
      const text = JSON.stringify(fields)
      expect(JSON.stringify(toJson(StructSchema, fromBinary(StructSchema, encode(fields))))).toBe(text)
      expect(JSON.stringify(decode(toBinary(StructSchema, fromJson(StructSchema, fields))))).toBe(text)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test("writes a Date and undefined as JSON does, and says what to do with a bigint", () => {
  const fields = { at: new Date(0), missing: undefined, list: [undefined] }
  expect(decode(encode(fields))).toEqual({ at: "1970-01-01T00:00:00.000Z", list: [null] })
  expect(() => encode({ id: 1n })).toThrow("send it as a string")
})

test("refuses bytes that end early, or nest without end", () => {
  expect(() => decode(encode({ key: "value" }).subarray(0, 9))).toThrow(RangeError)
  expect(() => decode(encode(JSON.parse(`${'{"a":'.repeat(51)}1${"}".repeat(51)}`)))).toThrow("nested deeper")
})
