import { RpcError, rpcError, shuttingDown } from "@nl-task/grpc"
import { Cause, Context, Effect, Latch, Predicate, Schema, type Scope } from "effect"
import { isOutcome, quote } from "./callback.ts"
import { describe, StartError } from "./errors.ts"
import type { Answer, Callback, Handler, Step } from "./handler.ts"
import { openInbox } from "./inbox.ts"
import type { OwnerOptions } from "./options.ts"

/** Runs the handler of a callback, for whichever channel. Anything but enter and leave is answered "allow". */
export type Execute = (callback: Callback) => Effect.Effect<Answer, RpcError>

/** How long a shutdown waits for the work in flight. */
export const drainMs = 15_000

/** nl-task repeats a call that timed out, so behind a handler that hangs, calls would pile up without end. */
const maxRunning = 4096

const steps = {
  FINISH: "finished",
  CANCEL: "cancelled",
  PICKED: "picked",
  APPLY_ENTER: "enter",
  APPLY_LEAVE: "leave",
} as const

const isAnswer = Schema.is(
  Schema.Union([Schema.Literals(["allow", "wait"]), Schema.Struct({ redirect: Schema.NonEmptyString })]),
)

const answerOf = ({ eventType }: Callback, value: unknown): Effect.Effect<Answer, string> => {
  if (eventType !== "APPLY_ENTER" && eventType !== "APPLY_LEAVE") return Effect.succeed("allow")
  if (isAnswer(value) && (eventType === "APPLY_ENTER" || typeof value === "string")) return Effect.succeed(value)
  return Effect.fail(`${steps[eventType]} must answer "allow", "wait" or, for enter, { redirect: pointCode }`)
}

const byCode = <H extends Handler<never, unknown>>(handlers: ReadonlyArray<H>) => {
  const found = new Map<string, H>()
  const refuse = (fault: string) => Effect.fail(new StartError({ message: `handlers: ${fault}` }))
  for (const handler of handlers) {
    const { code, finished, cancelled } = handler
    if (found.has(code)) return refuse(`two have the code ${code}`)
    if (!code || !finished || !cancelled) return refuse(`${code || "each"} needs code, finished and cancelled`)
    found.set(code, handler)
  }
  return found.size === 0 ? refuse("at least one is needed") : Effect.succeed(found)
}

/** A handler's own error, even an RpcError of some other call, must not pass for one of ours. */
const handlerFailed = (cause: Cause.Cause<unknown>) => rpcError("HANDLER_FAILED", describe(Cause.squash(cause)))

/** Bounds the executions in flight, and makes the closing of the scope wait for them. */
const makeGate = Effect.gen(function* () {
  const idle = Latch.makeUnsafe(true)
  let running = 0
  let isClosed = false
  yield* Effect.addFinalizer(() =>
    Effect.suspend(() => {
      isClosed = true
      return Effect.timeoutOption(idle.await, drainMs)
    }),
  )
  const leave = Effect.sync(() => --running === 0 && idle.openUnsafe())
  return <A>(execution: Effect.Effect<A, RpcError>) =>
    Effect.suspend(() => {
      if (isClosed) return Effect.fail(shuttingDown())
      if (running >= maxRunning) return Effect.fail(rpcError("OVERLOADED", `${running} callbacks are in progress`))
      running++
      idle.closeUnsafe()
      return Effect.ensuring(execution, leave)
    })
})

export const makeExecutor = Effect.fnUntraced(function* <Tables, R>(
  options: OwnerOptions<Tables, R>,
): Effect.fn.Return<Execute, StartError, R | Scope.Scope> {
  const { name, db, handlerTimeoutMs = 30_000 } = options
  // The options tie the type of `tx` to `db`; from here on it is only passed along.
  const handlers = yield* byCode(options.handlers as ReadonlyArray<Handler<unknown, R>>)
  if (db === undefined) return yield* new StartError({ message: "db: give a Kysely instance, or null for no inbox" })
  const inbox = db && (yield* openInbox(db))
  const context = yield* Effect.context<R>()
  const gate = yield* makeGate

  const run = (step: Step<unknown, unknown, R>, callback: Callback, tx: unknown) =>
    Effect.suspend((): Effect.Effect<unknown, unknown> => {
      const result = step(callback, tx)
      if (Effect.isEffect(result)) {
        return Effect.updateContext(result as Effect.Effect<unknown, unknown, R>, (own: Context.Context<never>) =>
          Context.merge(context, own),
        )
      }
      return Predicate.isPromiseLike(result) ? Effect.promise(() => result) : Effect.succeed(result)
    }).pipe(
      Effect.timeoutOrElse({
        duration: handlerTimeoutMs,
        orElse: () => Effect.fail(`The handler took longer than ${handlerTimeoutMs} ms`),
      }),
      Effect.flatMap((value) => answerOf(callback, value)),
      Effect.catchCause((cause) =>
        Effect.logWarning("A handler failed", cause).pipe(
          Effect.annotateLogs({ eventId: callback.eventId, handlerCode: callback.handlerCode }),
          Effect.andThen(Effect.fail(handlerFailed(cause))),
        ),
      ),
    )

  const inTransaction = (callback: Callback, work: (tx: unknown) => Effect.Effect<Answer, RpcError>) => {
    if (!inbox) return work(undefined)
    const done = isOutcome(callback) ? Effect.as(inbox.once(callback, work), "allow" as const) : inbox.always(work)
    return Effect.mapError(done, (error) =>
      error instanceof RpcError ? error : rpcError("HANDLER_FAILED", `The transaction failed: ${error.message}`),
    )
  }

  return (callback) => {
    const handler = handlers.get(callback.handlerCode)
    if (!handler) {
      const known = [...handlers.keys()].join(", ")
      return Effect.fail(
        rpcError("UNKNOWN_HANDLER", `${name} has no handler ${quote(callback.handlerCode)}; it has ${known}`),
      )
    }
    const step = handler[steps[callback.eventType]]
    return step ? gate(inTransaction(callback, (tx) => run(step.bind(handler), callback, tx))) : Effect.succeed("allow")
  }
})
