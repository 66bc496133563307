import * as contract from "@nl-task/contracts"
import type { RpcError } from "@nl-task/grpc"
import { SqlError } from "@nl-task/sql"
import { Effect, Layer, Record, Result, Scheduler } from "effect"
import { Api } from "../../services/task/src/api/services.ts"
import { CallFailure } from "../../services/task/src/call-failure.ts"
import { CallbackTransport } from "../../services/task/src/callback/callback-transport.ts"
import { Settings } from "../../services/task/src/config/settings.ts"
import { Dispatcher } from "../../services/task/src/dispatch/dispatcher.ts"
import { Engine } from "../../services/task/src/engine/engine.ts"
import { Store } from "../../services/task/src/store/store.ts"
import type { Checker } from "./checker.ts"
import { Process, type World } from "./world.ts"

/** The far side of a port: each call is a plain function, which may give a CallFailure. */
export interface Peer {
  readonly calls: Record<string, (request: never) => unknown>
  readonly abilities?: object
  /** Hears of each call as it leaves, and gives what to run when it has landed or is lost. */
  readonly onSent?: (call: string, request: never) => () => void
}

interface Replica {
  readonly process: Process
  methods?: Map<string, (request: unknown, call: object) => Effect.Effect<unknown, RpcError>>
}

const noHeaders = { header: () => undefined }
const clientTimeoutMs = 15_000

/** Two replicas of the real API, engine and store, and the faulty network and database around them. */
export class Replicas {
  readonly #replicas: Array<Replica> = []
  readonly #parts

  constructor(parts: {
    world: World
    checker: Checker
    settings
    store
    systems: Record<string, Peer>
    owners: Record<string, Peer>
  }) {
    this.#parts = parts
  }

  /** A call from a replica: it may be refused, lost, late, or done with its reply lost. */
  #remote(process: Process, peer: Peer, name: string) {
    const { world, checker } = this.#parts
    return (request: never) =>
      Effect.callback((resume) => {
        const answer = (reply: unknown) =>
          void process.after(world.latency(), () =>
            resume(reply instanceof CallFailure ? Effect.fail(reply) : Effect.succeed(reply)),
          )
        if (world.fault(0.02)) return answer(new CallFailure({ kind: "unsent", message: "refused" }))
        const landed = peer.onSent?.(name, request)
        world.after(world.latency(), () => {
          landed?.()
          if (world.fault(0.005)) return checker.count("lost requests")
          const reply = peer.calls[name](request)
          if (world.fault(0.005)) checker.count("lost replies")
          else answer(reply)
        })
      })
  }

  /** A transaction runs in one go, as the lock makes it seem to other replicas. Its caller may hear of it late, or wrongly. */
  #faultyStore(isRemote: boolean) {
    const { world, checker, store } = this.#parts
    const lost = (message: string) =>
      Effect.suspend(() => (checker.count(message), Effect.fail(new SqlError({ message }))))
    const transact = (plan) =>
      Effect.suspend(() => {
        if (world.fault(0.001)) return lost("failed commits")
        const committed = Effect.provideService(store.transact(plan), Scheduler.PreventSchedulerYield, true)
        return Effect.tap(committed, () =>
          world.fault(0.002) ? lost("commits that seemed to fail") : Effect.sleep(world.between(0, 100)),
        )
      })
    return { ...store, transact, isRemote }
  }

  start(index: number) {
    const { world, settings, systems, owners } = this.#parts
    const process = new Process(world)
    const replica: Replica = (this.#replicas[index] = { process })
    const port = (peers: Record<string, Peer>) =>
      new Map(
        Object.entries(peers).map(([name, peer]) => [
          name,
          { abilities: peer.abilities, ...Record.map(peer.calls, (_, call) => this.#remote(process, peer, call)) },
        ]),
      )
    const ports = Layer.mergeAll(
      Layer.succeed(Settings, settings),
      // One lets its calls and replies out as on PostgreSQL, the other as on SQLite.
      Layer.succeed(Store, this.#faultyStore(index === 1)),
      Layer.succeed(Dispatcher, port(systems)),
      Layer.succeed(CallbackTransport, port(owners)),
    )
    const serve = Api.use(({ services }) => {
      replica.methods = new Map(services.flat().map(({ definition, unary }) => [definition.path.split("/")[2], unary]))
      return Effect.never
    })
    process.fork(Effect.provide(serve, Api.layer.pipe(Layer.provide(Engine.layer), Layer.provide(ports))))
  }

  disturb() {
    const { world, checker } = this.#parts
    const index = world.between(0, this.#replicas.length - 1)
    const { process } = this.#replicas[index]
    if (process.isDead) return
    if (world.chance(0.5)) {
      checker.count("freezes")
      process.frozenUntil = world.now + world.between(1000, 20_000)
    } else {
      checker.count("crashes")
      process.isDead = true
      world.after(world.between(500, 10_000), () => this.start(index))
    }
  }

  /** One try at any replica. Gives undefined if no answer came. */
  attempt(name: string, fields: object) {
    const { world, checker } = this.#parts
    return Effect.callback<Result.Result<unknown, RpcError> | undefined>((resume) => {
      const answer = (result?) => resume(Effect.succeed(result))
      const { process, methods } = world.pick(this.#replicas)
      if (process.isDead || !methods) return world.after(100, answer)
      const giveUp = world.outside.after(clientTimeoutMs, answer)
      const request = Reflect.get(contract, `${name}Request`).fromPartial(fields)
      const reply = (result) => {
        if (world.fault(0.005)) return
        if (Result.isSuccess(result) && result.success.task) checker.taskShown(result.success.task)
        if (result.failure?.reason === "INTERNAL") checker.violation(`${name} got INTERNAL`)
        world.after(world.latency(), () => (giveUp(), answer(result)))
      }
      process.after(world.latency(), () =>
        process.fork(Effect.map(Effect.result(methods.get(name)(request, noHeaders)), reply)),
      )
    })
  }

  /** As a good client calls: again and again, until the answer is a definite one. Gives the reply, or the error. */
  call(name: string, fields: object) {
    return Effect.flatMap(this.attempt(name, fields), (result) =>
      !result || ["STORE_UNAVAILABLE", "OVERLOADED"].includes(result.failure?.reason)
        ? Effect.andThen(Effect.sleep(500), this.call(name, fields))
        : Effect.succeed(Result.merge(result)),
    )
  }
}
