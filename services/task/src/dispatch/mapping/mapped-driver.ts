import { cleanText, Task } from "@nl-task/contracts"
import { DateTime, Effect, identity, Predicate, Record, Schema } from "effect"
import { CallFailure } from "../../call-failure.ts"
import type { ExternalSystem } from "../../config/external-system.ts"
import { askStates, type CallMapping, type Mapping } from "../../config/mapping.ts"
import { perSecond } from "../../per-second.ts"
import type { Driver, OrderCall } from "../dispatcher.ts"
import { describeReply, endpointOf, type Reply, unclearReply } from "../endpoint.ts"
import { detailFields, maybe, toDetails } from "../order-details.ts"
import { plainDriver } from "../plain-driver.ts"
import { hikrobot } from "../presets/hikrobot.ts"
import { http } from "../presets/http.ts"
import { opentcs } from "../presets/opentcs.ts"
import { seer } from "../presets/seer.ts"
import { compile, fault, type MappingError } from "./expression.ts"
import { expecting, jsonOf, Name, translating } from "./reading.ts"
import { compileRequest } from "./request.ts"
import { compileWebhook } from "./webhook.ts"

const presets = { http, hikrobot, seer, opentcs }

const overlay = (base: unknown, top: unknown): unknown =>
  Predicate.isObject(base) && Predicate.isObject(top) ? Record.union(base, top, overlay) : top

/** Makes sense of what a `reply` expression gave. */
type Read<A> = (value: unknown, reply: Pick<Reply, "body" | "hide">) => Effect.Effect<A, MappingError>

const outcomes = <const O extends string>(key: string, ...names: Array<O>) => {
  const expect = expecting(
    `${key}.reply`,
    Schema.Struct({ outcome: Schema.Literals(names), message: maybe(Schema.String) }),
  )
  return (value: unknown, { hide }: Pick<Reply, "hide">) =>
    Effect.map(expect(typeof value === "string" ? { outcome: value } : value), ({ outcome, message }) => ({
      outcome,
      message: message ? cleanText(hide(message)) : undefined,
    }))
}

const states = (table: NonNullable<Mapping["ask"]>["states"]) => {
  const expect = expecting("ask.reply", Schema.Struct({ state: Name, ...detailFields }))
  const translate = translating("ask.states", askStates, table)
  return Effect.fnUntraced(function* (value: unknown, { body, hide }: Pick<Reply, "body" | "hide">) {
    const order = yield* expect(value === undefined || Predicate.isObject(value) ? value : { state: value })
    return { state: yield* translate(order.state), ...toDetails(order, body, hide) }
  })
}

const notSent = ({ message }: { readonly message: string }) => `Not sent: ${message}`
const unsent = (error: { readonly message: string }) => new CallFailure({ kind: "unsent", message: notSent(error) })

/** A driver that speaks a preset, with the site's own mapping laid over it key by key. */
export const mappedDriver = Effect.fnUntraced(function* (
  system: ExternalSystem,
  zoneName: string | undefined,
): Effect.fn.Return<Driver, MappingError> {
  const mapping = overlay(presets[system.driver], system.mapping ?? {}) as Mapping
  const send = endpointOf(system)
  const timeZone = zoneName ?? DateTime.zoneMakeLocal()
  const localTime = perSecond((now) =>
    DateTime.formatIsoOffset(DateTime.makeZonedUnsafe(now, { timeZone })).slice(0, 19).replace("T", " "),
  )
  const common = () => ({ vars: mapping.vars, localTime: localTime(Date.now()) })
  const bindingsOf = ({ task, callId }: OrderCall) => ({
    ...common(),
    callId,
    // proto3 JSON leaves out what is false, 0 or empty, and an expression should see those too.
    task: Object.assign({}, task, Task.toJSON(task)),
  })

  const sender = (key: string, call: CallMapping) =>
    Effect.map(compileRequest(key, call), (build) => (order: OrderCall) => {
      const bindings = bindingsOf(order)
      return Effect.flatMap(build(bindings.task, bindings), (request) =>
        send({ ...request, isQuestion: key === "ask" }),
      )
    })

  /** Fails with a MappingError only if nothing was sent. A check without a path looks at the task alone. */
  const exchange = Effect.fnUntraced(function* <A>(key: string, call: CallMapping | undefined, read: Read<A>) {
    if (!call?.reply) return yield* fault(`${key}.reply`, "is missing")
    const reading = yield* compile(`${key}.reply`, call.reply)
    const request = key === "cancel.check" && !call.path ? undefined : yield* sender(key, call)
    return Effect.fnUntraced(function* (order: OrderCall) {
      if (!request) return yield* read(yield* reading(undefined, bindingsOf(order)), { body: "", hide: identity })
      const reply = yield* request(order)
      const bindings = { ...bindingsOf(order), status: reply.status, text: reply.body, summary: describeReply(reply) }
      return yield* reading(jsonOf(reply.body), bindings).pipe(
        Effect.flatMap((value) => read(value, reply)),
        Effect.mapError(({ message }) => unclearReply(reply, message)),
      )
    })
  })

  const cancelOutcomes = ["accepted", "refused", "unknown-order"] as const
  const dispatch = yield* exchange("dispatch", mapping.dispatch, outcomes("dispatch", "accepted", "busy", "rejected"))
  const after = mapping.dispatch?.after && (yield* sender("dispatch.after", mapping.dispatch.after))
  const ask = yield* exchange("ask", mapping.ask, states(mapping.ask?.states))
  const cancel = yield* exchange("cancel", mapping.cancel, outcomes("cancel", ...cancelOutcomes))
  const check =
    mapping.cancel?.check &&
    (yield* exchange("cancel.check", mapping.cancel.check, outcomes("cancel.check", "send", ...cancelOutcomes)))
  const canRedirect = system["can-redirect"] ?? system.mapping?.redirect !== undefined
  const redirect =
    canRedirect && (yield* exchange("redirect", mapping.redirect, outcomes("redirect", "accepted", "refused")))
  const release =
    mapping.release && (yield* exchange("release", mapping.release, outcomes("release", "accepted", "refused")))

  const plain = plainDriver(system)
  return {
    abilities: { ...plain.abilities, canRedirect, needsRelease: release !== undefined },
    dispatch: (order) =>
      dispatch(order).pipe(
        // The order stands whatever becomes of this.
        Effect.tap(({ outcome }) => (after && outcome === "accepted" ? Effect.ignore(after(order)) : Effect.void)),
        // Trying again would fail in the same way, so it goes to a person.
        Effect.catchTag("MappingError", (error) =>
          Effect.succeed({ outcome: "rejected", message: notSent(error) } as const),
        ),
      ),
    ask: (order) => Effect.catchTag(ask(order), "MappingError", unsent),
    cancel: Effect.fnUntraced(function* (order) {
      const { outcome, message } = check ? yield* Effect.mapError(check(order), unsent) : { outcome: "send" as const }
      return outcome === "send" ? yield* Effect.catchTag(cancel(order), "MappingError", unsent) : { outcome, message }
    }),
    redirect: (order) =>
      redirect
        ? Effect.catchTag(redirect(order), "MappingError", (error) =>
            Effect.succeed({ outcome: "refused", message: notSent(error) } as const),
          )
        : Effect.succeed({ outcome: "refused" }),
    release: Effect.fnUntraced(function* (order) {
      if (!release) return
      const { outcome, message = "The release was refused" } = yield* Effect.catchTag(
        release(order),
        "MappingError",
        unsent,
      )
      if (outcome === "refused") return yield* new CallFailure({ kind: "refused", message })
    }),
    webhook: mapping.webhook && (yield* compileWebhook(mapping.webhook, common)),
  }
})
