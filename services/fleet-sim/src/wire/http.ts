import { Effect, Schema } from "effect"
import type { News, Order } from "../order.ts"
import { type Link, ok, orderCall, type Reply, type Wire, withBody } from "./wire.ts"

const problem = (status: number, message: string): Reply => ({ status, body: { message } })
const replies = { unknown: problem(404, "No such order"), refusal: problem(409, "Refused") }
const Text = Schema.NonEmptyString

const dispatch = withBody(
  Schema.Struct({ orderName: Text, vehicleCode: Text, startPointCode: Text, endPointCode: Text }),
  problem(400, "Not a task"),
  ({ orderName: name, vehicleCode: carrier, startPointCode: from, endPointCode: to }, fleet) => ({
    kind: "dispatch",
    name,
    carrier,
    run: () => (fleet.accept({ name, carrier, from, to }) ? ok() : problem(409, "The order exists")),
    refusal: problem(422, `No route to ${to}`),
  }),
)

const redirect = withBody(Schema.Struct({ endPointCode: Text }), problem(400, "No endPointCode"), (body, fleet, name) =>
  orderCall(fleet, { kind: "redirect", name, ...replies }, (order) => fleet.redirect(order, body.endPointCode) && ok()),
)

const stateOf = ({ state, phase }: Order) =>
  state === "live" ? (phase === "queued" ? "ACCEPTED" : "EXECUTING") : state.toUpperCase()

const detailsOf = ({ picked, putDownAt, vehicle, state }: Order) => ({
  picked,
  actualPointCode: putDownAt || undefined,
  payload: state === "finished" ? { vehicle } : undefined,
  message: state === "failed" ? "The vehicle has a fault" : undefined,
})

const service = "/nl.task.v1.TransportTaskService"

const isPermission = Schema.is(
  Schema.Struct({
    decision: Schema.Literals(["ACTION_DECISION_ALLOW", "ACTION_DECISION_REDIRECT"]),
    pointCode: Schema.optionalKey(Schema.String),
  }),
)

/** The vehicle asks again and again, for as long as it stands at this gate. */
const askToPass = (order: Order, externalEventId: string, { fleet, post, behaviour }: Link) => {
  const { name: orderName, phase, from, to } = order
  const [type, pointCode] = phase === "entering" ? ["ACTION_TYPE_APPLY_ENTER", to] : ["ACTION_TYPE_APPLY_LEAVE", from]
  const isWaiting = () => order.state === "live" && order.phase === phase && (phase === "leaving" || order.to === to)
  return Effect.gen(function* () {
    while (isWaiting()) {
      const answer = yield* post(`${service}/ReportAction`, { orderName, externalEventId, type, pointCode })
      if (!isPermission(answer)) yield* Effect.sleep(Math.max(behaviour().stepMs, 50))
      else if (isWaiting()) fleet.release(order, answer.pointCode || order.to)
    }
  })
}

const feedbackTypes: Partial<Record<News, string>> = {
  started: "FEEDBACK_TYPE_EXECUTING",
  resumed: "FEEDBACK_TYPE_EXECUTING",
  finished: "FEEDBACK_TYPE_FINISHED",
  cancelled: "FEEDBACK_TYPE_CANCELLED",
  failed: "FEEDBACK_TYPE_FAILED",
}

/** nl-task's own protocol. */
export const http: Wire = {
  route: ({ method, path, body }, fleet) => {
    if (method === "POST" && path === "/tasks") return dispatch(body, fleet)
    const [, name = "", verb = ""] = /^\/tasks\/([^/]+)(\/\w+)?$/.exec(path) ?? []
    switch (name && `${method}${verb}`) {
      case "GET":
        return orderCall(fleet, { kind: "ask", name, ...replies }, (order) =>
          ok({ state: stateOf(order), ...detailsOf(order) }),
        )
      case "POST/cancel":
        return orderCall(fleet, { kind: "cancel", name, ...replies }, (order) => fleet.cancel(order) && ok())
      case "POST/destination":
        return redirect(body, fleet, name)
      default:
        return undefined
    }
  },

  report: (order, news, externalEventId, link) => {
    if (news === "entering" || news === "leaving") return askToPass(order, externalEventId, link)
    const about = { orderName: order.name, externalEventId }
    return news === "picked"
      ? link.post(`${service}/ReportAction`, { ...about, type: "ACTION_TYPE_PICKED" })
      : link.post(`${service}/ReportFeedback`, { ...about, type: feedbackTypes[news], ...detailsOf(order) })
  },
}
