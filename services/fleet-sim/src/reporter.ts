import { Effect, Fiber, FiberSet, Schedule } from "effect"
import type { Behaviour } from "./behaviour.ts"
import type { Order } from "./order.ts"
import type { Post } from "./wire/wire.ts"

const retryMs = 100
const timeoutMs = 30_000

/** Posts to the addresses of nl-task in turn, until one gives an answer that a repeat would not change. */
export const makePost = (behaviour: () => Behaviour): Post => {
  let turn = 0
  return (path, body) =>
    Effect.tryPromise(async (signal) => {
      const { reportTo, token } = behaviour()
      const response = await fetch(new URL(path, reportTo[turn++ % reportTo.length]), {
        method: "POST",
        headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
        body: JSON.stringify(body),
        proxy: false,
        signal,
      })
      return { status: response.status, text: await response.text() }
    }).pipe(
      Effect.timeout(timeoutMs),
      // Both CALLBACK_ reasons say that the feedback itself is recorded.
      Effect.filterOrFail(
        ({ status, text }) => (status < 500 && status !== 429) || /"CALLBACK_(FAILED|PENDING)"/.test(text),
      ),
      Effect.retry(Schedule.spaced(retryMs)),
      Effect.tap(({ status, text }) =>
        status === 401 || status === 403 ? Effect.logWarning(`nl-task refused a report: ${text}`) : Effect.void,
      ),
      Effect.flatMap(({ text }) => Effect.try((): unknown => JSON.parse(text))),
      Effect.orElseSucceed(() => undefined),
    )
}

/** Sends the reports of each order one after the other, and those of different orders side by side. */
export const makeOutbox = Effect.gen(function* () {
  const fork = yield* FiberSet.makeRuntime()
  const latest = new Map<Order, Fiber.Fiber<unknown>>()
  return {
    /** How many orders have a report that is not yet answered. */
    size: () => latest.size,
    send: (order: Order, report: Effect.Effect<unknown>): void => {
      const earlier = latest.get(order)
      const fiber = fork(earlier ? Effect.andThen(Fiber.await(earlier), report) : report)
      latest.set(order, fiber)
      fiber.addObserver(() => latest.get(order) === fiber && latest.delete(order))
    },
  }
})
