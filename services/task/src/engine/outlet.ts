import { Array as Arr, Effect, Queue, type Scope } from "effect"

/** The way out for what a commit sets off: its calls and its replies. They leave in the order of their sending. */
export interface Outlet {
  readonly send: <A>(items: ReadonlyArray<A>, letOut: (portion: Arr.NonEmptyReadonlyArray<A>) => void) => void
  readonly isEmpty: () => boolean
}

/** For a database that works on this thread, where a commit in between would only make batches smaller. */
export const directOutlet: Outlet = {
  send: (items, letOut) => {
    if (Arr.isReadonlyArrayNonEmpty(items)) letOut(items)
  },
  isEmpty: () => true,
}

const portionSize = 12

/** Lets the event loop turn after each portion, so that a database server is given the next batch meanwhile. */
export const pacedOutlet: Effect.Effect<Outlet, never, Scope.Scope> = Effect.gen(function* () {
  const portions = yield* Queue.unbounded<() => void>()
  yield* Queue.take(portions).pipe(
    Effect.flatMap(Effect.sync),
    Effect.ignoreCause({ log: true }),
    Effect.forever,
    Effect.forkScoped,
  )
  return {
    send: (items, letOut) => {
      for (const portion of Arr.chunksOf(items, portionSize)) Queue.offerUnsafe(portions, () => letOut(portion))
    },
    isEmpty: () => Queue.sizeUnsafe(portions) === 0,
  }
})
