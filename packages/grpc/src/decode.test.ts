import { expect, test } from "bun:test"
import { fromJson, toBinary } from "@bufbuild/protobuf"
import { TaskAdminServiceService, TransportTaskServiceService } from "@nl-task/contracts"
import { Result } from "effect"
import * as fc from "fast-check"
import { requestFromJson } from "./decode.ts"
import { describeMethod } from "./registry.ts"

const text = fc.string({ unit: "grapheme" })
const wellKnown = {
  Struct: fc.dictionary(fc.oneof(text, fc.constant("__proto__")), fc.jsonValue({ maxDepth: 2 })),
  Duration: fc.constantFrom("0s", "600s", "0.001s", "-1.5s", "-0.000000001s"),
  Timestamp: fc.constantFrom("1970-01-01T00:00:00Z", "2026-07-13T08:00:00.123456789+08:00", "1969-12-31T23:59:59.5Z"),
}

/** Each way in which proto3 JSON may spell a value. */
const valueOf = (field) => {
  if (field.message) return wellKnown[field.message.name] ?? jsonOf(field.message)
  if (field.enum) return fc.constantFrom(99, ...field.enum.values.flatMap(({ name, number }) => [name, number]))
  const integer = fc.oneof(fc.integer(), fc.integer().map(String))
  return { 9: text, 8: fc.boolean() }[field.scalar] ?? integer
}

const jsonOf = (message) =>
  fc
    .tuple(
      ...message.fields.map((field) => {
        const value = field.fieldKind === "list" ? fc.array(valueOf(field), { maxLength: 2 }) : valueOf(field)
        return fc.tuple(fc.constantFrom(field.name, field.jsonName), fc.option(value))
      }),
    )
    .map((entries) => JSON.parse(JSON.stringify(Object.fromEntries(entries))))

test.each(Object.entries({ ...TransportTaskServiceService, ...TaskAdminServiceService }))(
  "%s reads JSON as it reads the same request in binary",
  (_, definition) => {
    const { input } = describeMethod(definition.path)
    return fc.assert(
      fc.property(jsonOf(input), (json) => {
        const binary = definition.requestDeserialize(Buffer.from(toBinary(input, fromJson(input, json))))
        expect(Result.getOrThrow(requestFromJson(definition, json))).toEqual(binary)
      }),
      { seed: 20260713, numRuns: 30 },
    )
  },
)
