import { limits } from "@nl-task/contracts"
import { type RpcError, rpcError } from "@nl-task/grpc"
import { Effect, Result, Schema, SchemaIssue, String as Str } from "effect"
import { payloadFault } from "../wire/payload.ts"

const text = (length: number, { isRequired }: { readonly isRequired: boolean }) =>
  Schema.String.check(
    Schema.makeFilter((value) => {
      if (isRequired && value.trim() === "") return "is required"
      // Counted in code points, but only if it could matter.
      if (value.length > length && (value.length > length * 2 || Array.from(value).length > length))
        return `is longer than ${length} characters`
      return !value.includes("\0") || "must not hold a NUL character"
    }),
  )

export const Code = text(limits.codeLength, { isRequired: true })
export const OptionalCode = text(limits.codeLength, { isRequired: false })
const Text = text(limits.textLength, { isRequired: true })
export const OptionalText = text(limits.textLength, { isRequired: false })

/** "0" stands for none. */
export const Id = Schema.String.check(
  Schema.makeFilter((id) => (Number(id) >= 0 && Number.isSafeInteger(Number(id))) || "is not an id that nl-task gives"),
)

export const Payload = Schema.declare(
  (value): value is Record<string, unknown> | undefined => typeof value === "object" || value === undefined,
).check(Schema.makeFilter((struct) => struct && payloadFault(struct)))

/** The last instant of the year 9999, past which proto3 JSON has no spelling. */
const latestTime = 253_402_300_799_999

export const Time = Schema.declare(
  (value): value is Date | undefined => value === undefined || value instanceof Date,
).check(
  Schema.makeFilter(
    (time) =>
      !time || (time.getTime() >= 0 && time.getTime() <= latestTime) || "must be between the years 1970 and 9999",
  ),
)

export const PageSize = Schema.Number.check(Schema.makeFilter((size) => size >= 0 || "must not be negative"))

/** An enum field that must be set to one of these. */
export const choice = <const L extends ReadonlyArray<string>>(...values: L) =>
  Schema.Literals(values).annotate({ message: `must be one of: ${values.join(", ")}` })

const format = SchemaIssue.makeFormatterStandardSchemaV1()

const fieldOf = (path: ReadonlyArray<unknown>) =>
  path
    .map((part) => (typeof part === "number" ? `[${part}]` : `.${Str.camelToSnake(String(part))}`))
    .join("")
    .slice(1)

/** Checks a decoded request, and names each bad field as the proto file spells it. */
export const validator = <S extends Schema.ConstraintDecoder<unknown>>(schema: S) => {
  const decode = Schema.decodeUnknownResult(schema, { errors: "all" })
  return (request: unknown): Effect.Effect<S["Type"], RpcError> =>
    Result.match(decode(request), {
      onSuccess: Effect.succeed,
      onFailure: ({ issue }) => {
        const all = format(issue).issues.map(({ path = [], message }) => ({
          field: fieldOf(path),
          description: message,
        }))
        const violations = all.slice(0, 8)
        const more = all.length > violations.length ? `; and ${all.length - violations.length} more` : ""
        const message = violations.map(({ field, description }) => `${field} ${description}`).join("; ") + more
        return Effect.fail(rpcError("INVALID_FIELD", message, { violations }))
      },
    })
}

export const taskFields = { taskId: Id, taskNo: OptionalCode }
export const auditFields = { actor: OptionalCode, reason: Text }
