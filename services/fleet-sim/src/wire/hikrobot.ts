import { Schema } from "effect"
import type { Fleet } from "../fleet.ts"
import type { News, Order } from "../order.ts"
import { ok, orderCall, type Wire, withBody } from "./wire.ts"

const Text = Schema.NonEmptyString
const Position = Schema.Struct({ positionCode: Text, type: Schema.Literal("00") })
const envelope = {
  reqCode: Text.check(Schema.isMaxLength(32)),
  reqTime: Schema.String.check(Schema.isPattern(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/)),
}

const answer = (code: string, message: string, reqCode: string, data: unknown = "") =>
  ok({ code, message, reqCode, data })
const malformed = answer("1", "参数错误", "")
const success = (reqCode: string, data?: unknown) => answer("0", "成功", reqCode, data)
const replies = (reqCode: string) => ({
  unknown: answer("1", "任务不存在", reqCode),
  refusal: answer("1", "操作被拒绝", reqCode),
})

const statusOf = ({ state, phase, withdrawn }: Order) => {
  if (state !== "live") return { finished: "9", cancelled: "5", failed: "10", forgotten: "0" }[state]
  return withdrawn ? "4" : phase === "queued" ? "1" : "2"
}

const statusesOf = (fleet: Fleet, names: ReadonlyArray<string>) =>
  names
    .flatMap((name) => fleet.orders.get(name) ?? [])
    .map((order) => ({ taskCode: order.name, taskStatus: statusOf(order), agvCode: order.vehicle }))

const operations = new Map(
  Object.entries({
    genAgvSchedulingTask: withBody(
      Schema.Struct({
        ...envelope,
        taskTyp: Text,
        taskCode: Text,
        podCode: Text,
        positionCodePath: Schema.Tuple([Position, Position]),
      }),
      malformed,
      ({ reqCode, taskCode: name, podCode: carrier, positionCodePath: [from, to] }, fleet) => ({
        kind: "dispatch",
        name,
        carrier,
        run: () =>
          fleet.accept({ name, carrier, from: from.positionCode, to: to.positionCode })
            ? success(reqCode, name)
            : answer("6", "重复发送", reqCode),
        refusal: replies(reqCode).refusal,
      }),
    ),
    queryTaskStatus: withBody(
      Schema.Struct({ ...envelope, taskCodes: Schema.NonEmptyArray(Text) }),
      malformed,
      ({ reqCode, taskCodes }, fleet) => ({
        kind: "ask",
        name: taskCodes[0],
        run: () => success(reqCode, statusesOf(fleet, taskCodes)),
        refusal: replies(reqCode).refusal,
      }),
    ),
    cancelTask: withBody(Schema.Struct({ ...envelope, taskCode: Text }), malformed, ({ reqCode, taskCode }, fleet) =>
      orderCall(
        fleet,
        { kind: "cancel", name: taskCode, ...replies(reqCode) },
        (order) => fleet.cancel(order) && success(reqCode),
      ),
    ),
    continueTask: withBody(
      Schema.Struct({ ...envelope, taskCode: Text, nextPositionCode: Schema.optionalKey(Position) }),
      malformed,
      ({ reqCode, taskCode, nextPositionCode }, fleet) =>
        orderCall(
          fleet,
          { kind: "release", name: taskCode, ...replies(reqCode) },
          (order) => fleet.release(order, nextPositionCode?.positionCode) && success(reqCode),
        ),
    ),
  }),
)

/** The last two are names that a site gives to the waiting steps of its task template. */
const methods: Partial<Record<News, string>> = {
  started: "start",
  picked: "outbin",
  finished: "end",
  cancelled: "cancel",
  entering: "applyEnter",
  leaving: "applyLeave",
}

/** Hikrobot RCS-2000 3.x. A robot that waits never asks again, and a failure is not reported. */
export const hikrobot: Wire = {
  defaults: { cancelWithLoad: "drop" },

  route: ({ method, path, body }, fleet) =>
    method === "POST"
      ? operations.get(path.replace("/rcms/services/rest/hikRpcService/", ""))?.(body, fleet)
      : undefined,

  report: (order, news, reqCode, { post, behaviour }) => {
    const method = methods[news]
    if (!method) return undefined
    const path = ["/webhooks", order.system, behaviour().webhookSecret].filter(Boolean).join("/")
    const currentPositionCode = order.putDownAt || order.from
    return post(path, { reqCode, method, taskCode: order.name, robotCode: order.vehicle, currentPositionCode })
  },
}
