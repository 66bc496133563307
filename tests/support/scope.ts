import { afterAll } from "bun:test"
import { Effect, Exit, Scope } from "effect"

/** Something that was started. End it with `close()`, or declare it with `await using`. */
export interface Closable extends AsyncDisposable {
  close(): Promise<void>
}

export interface TestScope extends Closable {
  /** Runs an Effect, and keeps what it opens until the scope closes. */
  run<A, E>(effect: Effect.Effect<A, E, Scope.Scope>): Promise<A>
  /** Closes something when the scope closes, in the reverse order of adoption. */
  use<A extends AsyncDisposable>(started: A | Promise<A>): Promise<A>
}

/** For the life of a test, concurrent or not: `await using scope = testScope()`. */
export const testScope = (): TestScope => {
  const scope = Scope.makeUnsafe()
  const close = () => Effect.runPromise(Scope.close(scope, Exit.void))
  const run: TestScope["run"] = (effect) => Effect.runPromise(Scope.provide(effect, scope))
  return {
    run,
    use: async (starting) => {
      const started = await starting
      await run(Effect.addFinalizer(() => Effect.promise(async () => started[Symbol.asyncDispose]())))
      return started
    },
    close,
    [Symbol.asyncDispose]: close,
  }
}

/** For the life of the file or `describe` block in which it is called. Fill it in `beforeAll`. */
export const suiteScope = (): TestScope => {
  const scope = testScope()
  afterAll(() => scope.close())
  return scope
}

/** Builds something in a scope of its own, which ends with it, or at once if the building fails. */
export const closable = async <A extends object>(build: (scope: TestScope) => Promise<A>): Promise<A & Closable> => {
  const scope = testScope()
  const close = () => scope.close()
  try {
    return Object.assign(await build(scope), { close, [Symbol.asyncDispose]: close })
  } catch (error) {
    await close()
    throw error
  }
}
