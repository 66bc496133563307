import { cleanText } from "@nl-task/contracts"
import { Data, Effect, Predicate } from "effect"
import jsonata from "jsonata"

/** A mapping that cannot be compiled, or that fails on a value. The message starts with its key. */
export class MappingError extends Data.TaggedError("MappingError")<{ readonly message: string }> {}

export const fault = (key: string, why: string) => new MappingError({ message: `mapping.${key}: ${why}` })

export type Bindings = Readonly<Record<string, unknown>>
export type Expression<A = unknown> = (input: unknown, bindings: Bindings) => Effect.Effect<A, MappingError>

const bounds = { timeout: 1000, stack: 200, sequence: 100_000 }

/** JSONata quotes the values that it trips over, and a long one may be a secret. */
const describe = (error: unknown) => {
  const { message, position } = Predicate.isObject(error) ? error : {}
  const text = cleanText(String(message).replace(/"(?:[^"\\]|\\.){12,}"/g, "(a value)"), 300)
  return typeof position === "number" ? `${text}, at character ${position}` : text
}

/** The result is plain JSON, or undefined. */
export const compile = (key: string, source: string): Effect.Effect<Expression, MappingError> => {
  const fail = (error: unknown) => fault(key, describe(error))
  return Effect.map(
    Effect.try({ try: () => jsonata(source, bounds), catch: fail }),
    (expression): Expression =>
      (input, bindings) =>
        Effect.tryPromise({
          try: async (): Promise<unknown> => {
            const text = JSON.stringify(await expression.evaluate(input, bindings))
            return text && JSON.parse(text)
          },
          catch: fail,
        }),
  )
}

/** Text with `{expression}` in it. `escape` gives nothing for a value that cannot stand there. */
export const compileTemplate = Effect.fnUntraced(function* (
  key: string,
  template: string,
  escape: (value: string) => string | undefined,
): Effect.fn.Return<Expression<string>, MappingError> {
  const parts = yield* Effect.forEach(
    template.split(/\{([^{}]*)\}/),
    (piece, index): Effect.Effect<Expression<string>, MappingError> => {
      if (index % 2 === 0) {
        return /[{}]/.test(piece)
          ? fault(key, "has a brace without its partner")
          : Effect.succeed(() => Effect.succeed(piece))
      }
      const fill = (value: unknown): Effect.Effect<string, MappingError> => {
        const text = typeof value === "string" || typeof value === "number" ? escape(String(value)) : undefined
        return text ? Effect.succeed(text) : fault(key, `{${piece}} is empty, or is not text that can stand there`)
      }
      return Effect.map(
        compile(key, piece),
        (evaluate) => (input, bindings) => Effect.flatMap(evaluate(input, bindings), fill),
      )
    },
  )
  return (input, bindings) =>
    Effect.map(
      Effect.forEach(parts, (part) => part(input, bindings)),
      (texts) => texts.join(""),
    )
})
