import { Effect, Record } from "effect"
import { type CallMapping, headerText } from "../../config/mapping.ts"
import type { Request } from "../endpoint.ts"
import { compile, compileTemplate, type Expression, fault, type MappingError } from "./expression.ts"

/** URL-encoding leaves dots alone, and a segment of them would climb the path. */
const dotSegment = /^[^?]*\/(\.|%2e){1,2}(\/|\?|$)/i

export const compileRequest = Effect.fnUntraced(function* (
  key: string,
  { method = "POST", ...mapping }: CallMapping,
): Effect.fn.Return<Expression<Request>, MappingError> {
  if (!mapping.path?.startsWith("/") || /[#\\]/.test(mapping.path)) {
    return yield* fault(`${key}.path`, 'must start with "/", and hold no "#" or "\\"')
  }
  const pathOf = yield* compileTemplate(`${key}.path`, mapping.path, (text) => encodeURIComponent(text.toWellFormed()))
  const headersOf = yield* Effect.all(
    Record.map(mapping.headers ?? {}, (template, name) =>
      compileTemplate(`${key}.headers.${name}`, template, (text) => (headerText.test(text) ? text : undefined)),
    ),
  )
  const bodyOf = mapping.body && method !== "GET" ? yield* compile(`${key}.body`, mapping.body) : undefined

  return Effect.fnUntraced(function* (task, bindings) {
    const path = yield* pathOf(task, bindings)
    if (dotSegment.test(path)) return yield* fault(`${key}.path`, 'a segment of the path would be "." or ".."')
    const headers = yield* Effect.all(Record.map(headersOf, (header) => header(task, bindings)))
    const body = bodyOf && (yield* bodyOf(task, bindings))
    if (bodyOf && body === undefined) return yield* fault(`${key}.body`, "gives nothing")
    return { method, path, headers, body: bodyOf && JSON.stringify(body) }
  })
})
