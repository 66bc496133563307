import { Effect, Exit, Record, Scope } from "effect"
import type { Behaviour } from "./behaviour.ts"
import { controlApi } from "./control.ts"
import { Ledger } from "./ledger.ts"
import { listen } from "./listener.ts"
import { makeSystem, type SystemOptions } from "./system.ts"

export interface SimulatorOptions {
  /** By the name that nl-task knows them by. */
  readonly systems: Readonly<Record<string, SystemOptions>>
  /** "host:port" of the control API. A free port on loopback unless set. */
  readonly control?: string | undefined
  readonly seed?: number | undefined
}

/** The external systems of one site, which share a ledger, for the life of the scope. */
export const makeSimulator = Effect.fnUntraced(function* (options: SimulatorOptions) {
  const site = { ledger: new Ledger(), seed: options.seed ?? 1 }
  const systems = yield* Effect.all(Record.map(options.systems, (system, name) => makeSystem(name, system, site)))
  const control = yield* listen(options.control ?? "127.0.0.1:0", controlApi(systems, site.ledger))
  return { systems, ledger: site.ledger, control: control.address }
})

/** The same with promises, for tests and scripts. */
export const startSimulator = async (options: SimulatorOptions) => {
  const scope = Scope.makeUnsafe()
  const simulator = await Effect.runPromise(Scope.provide(makeSimulator(options), scope))
  const systems = Record.map(simulator.systems, (system) => ({
    ...system,
    configure: (changes: Partial<Behaviour>) => Effect.runPromise(system.configure(changes)),
  }))
  return {
    ...simulator,
    systems,
    /** Changes every system. */
    configure: (changes: Partial<Behaviour>) =>
      Promise.all(Object.values(systems).map((one) => one.configure(changes))),
    stop: () => Effect.runPromise(Scope.close(scope, Exit.void)),
  }
}
