import { Effect, Option, References, type Tracer } from "effect"
import { Headers, HttpTraceContext } from "effect/http"

/** Runs an effect in a span under a W3C `traceparent`. Costs nothing while tracing is off. */
export const traced = <A, E, R>(
  effect: Effect.Effect<A, E, R>,
  name: string,
  options: { readonly traceparent: string | undefined; readonly kind: Tracer.SpanKind },
): Effect.Effect<A, E, R> =>
  Effect.withFiber((fiber) => {
    if (!fiber.getRef(References.TracerEnabled)) return effect
    const parent = Option.getOrUndefined(HttpTraceContext.w3c(Headers.fromInput({ traceparent: options.traceparent })))
    return Effect.withSpan(effect, name, { parent, root: !parent, kind: options.kind })
  })

/** The `traceparent` to send with an outgoing call, if a span is open. */
export const currentTraceparent: Effect.Effect<string | undefined> = Effect.withFiber((fiber) =>
  fiber.getRef(References.TracerEnabled)
    ? Effect.currentSpan.pipe(
        Effect.map((span) => HttpTraceContext.toHeaders(span)["traceparent"]),
        Effect.orElseSucceed(() => undefined),
      )
    : Effect.succeed(undefined),
)
