import { hash } from "node:crypto"
import { Effect, Predicate, Schema } from "effect"
import { type Mapping, reportTypes } from "../../config/mapping.ts"
import type { Webhook, WebhookReport } from "../dispatcher.ts"
import { detailFields, maybe, toDetails } from "../order-details.ts"
import { type Bindings, compile, fault, type MappingError } from "./expression.ts"
import { expecting, jsonOf, Name, translating } from "./reading.ts"

const key = "webhook.reports"
const expectType = expecting(key, Name)
const expectReport = expecting(
  key,
  Schema.Struct({
    orderName: Name,
    type: Name,
    eventId: maybe(Schema.Union([Schema.String, Schema.Int])),
    pointCode: maybe(Schema.String),
    ...detailFields,
  }),
)

const fieldOf = (item: unknown, name: string) => (Predicate.isObject(item) ? item[name] : undefined)
const isName = Schema.is(Name)

export const compileWebhook = Effect.fnUntraced(function* (
  mapping: NonNullable<Mapping["webhook"]>,
  bindings: () => Bindings,
): Effect.fn.Return<Webhook, MappingError> {
  if (!mapping.reports) return yield* fault(key, "is missing")
  const reportsOf = yield* compile(key, mapping.reports)
  const acknowledgement = yield* compile("webhook.acknowledge", mapping.acknowledge ?? "{}")
  const translate = translating("webhook.types", reportTypes, mapping.types)

  const toReports = Effect.fnUntraced(function* (
    item: unknown,
    body: string,
    fallbackId: string,
  ): Effect.fn.Return<Array<WebhookReport>, MappingError> {
    // What is to be ignored, such as a heartbeat, need not name an order.
    const type = yield* Effect.flatMap(expectType(fieldOf(item, "type")), translate)
    if (type === "IGNORE") return []
    const report = yield* expectReport(item)
    const about = { orderName: String(report.orderName), externalEventId: String(report.eventId ?? "") || fallbackId }
    const details = toDetails(report, body)
    if (type !== "PICKED" && type !== "APPLY_ENTER" && type !== "APPLY_LEAVE") {
      return [{ _tag: "Feedback", type, ...about, ...details }]
    }
    const { payload = "", raw = "" } = details
    return [{ _tag: "Action", type, ...about, pointCode: report.pointCode ?? "", payload, raw }]
  })

  return {
    read: Effect.fnUntraced(function* (body) {
      const json = jsonOf(body)
      if (json === undefined) return yield* Effect.fail({ message: "The body is not JSON" })
      const digest = hash("sha256", body, "base64url")
      const reports = yield* Effect.forEach([yield* reportsOf(json, bindings())].flat(), (item: unknown, index) => {
        const name = fieldOf(item, "orderName")
        const orderName = isName(name) ? String(name) : undefined
        return Effect.mapError(toReports(item, body, `${digest}.${index}`), ({ message }) => ({ message, orderName }))
      })
      return reports.flat()
    }),
    acknowledge: (body, { answer, error }) =>
      acknowledgement(jsonOf(body), { ...bindings(), answer, problem: error }).pipe(
        Effect.catch(({ message }) => Effect.as(Effect.logWarning(message), undefined)),
        Effect.map((value) => value ?? {}),
      ),
  }
})
