import { cleanText, limits } from "@nl-task/contracts"
import { Schema } from "effect"
import type { OrderDetails } from "../lifecycle/command.ts"

export const Code = Schema.String.check(
  Schema.makeFilter(
    (text) => cleanText(text, limits.codeLength) === text || `must be text of at most ${limits.codeLength} characters`,
  ),
)

/** Many a JSON library writes null for a field that is not set. */
export const maybe = <S extends Schema.Top>(schema: S) => Schema.optional(Schema.NullOr(schema))

export const detailFields = {
  actualPointCode: maybe(Code),
  picked: maybe(Schema.Boolean),
  message: maybe(Schema.String),
  payload: Schema.optional(Schema.Unknown),
}

const isShallow = (value: unknown, depth: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (depth > 0 && Object.values(value).every((item) => isShallow(item, depth - 1)))

/** Feedback is never lost over its payload: one that cannot be kept gives way to a note. */
export const payloadText = (payload: unknown): string => {
  if (payload === undefined || payload === null) return ""
  const object = typeof payload === "object" && !Array.isArray(payload) ? payload : { value: payload }
  const text = isShallow(object, limits.payloadDepth) && JSON.stringify(object)
  if (text && Buffer.byteLength(text) <= limits.payloadBytes) return text
  return JSON.stringify({ note: "The payload was too large or too deep to keep" })
}

export const rawText = (body: string): string => cleanText(body, limits.payloadBytes)

export const toDetails = (read: Schema.Struct.Type<typeof detailFields>, body: string): OrderDetails => ({
  actualPointCode: read.actualPointCode || undefined,
  picked: read.picked ?? undefined,
  message: read.message ? cleanText(read.message) : undefined,
  payload: payloadText(read.payload),
  raw: rawText(body),
})
