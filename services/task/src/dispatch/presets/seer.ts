import type { Mapping } from "../../config/mapping.ts"

const details = { method: "GET", path: "/orderDetails/{orderName}" } as const

const byCode = (no: string) =>
  `{ "outcome": $string(code) = "0" ? "accepted" : $exists(code) and $status < 500 ? "${no}", "message": msg }`

/** SEER RDS. Its state does not say where the load is, so only an order that never had a vehicle cancels cleanly. */
export const seer: Mapping = {
  dispatch: {
    path: "/setOrder",
    body: `$merge([dispatchPayload ? dispatchPayload : {},
      { "id": orderName, "fromLoc": startPointCode, "toLoc": endPointCode, "goodsId": vehicleCode }])`,
    reply: `$status = 429 ? "busy" : ${byCode("rejected")}`,
  },
  ask: {
    ...details,
    reply: `$status = 404 ? "UNKNOWN_ORDER" : state = "STOPPED" and $not(vehicle = "") ?
      { "state": "FAILED", "message": "The order was stopped under way. Check where the load is" } : state`,
    states: {
      CREATED: "ACCEPTED",
      TOBEDISPATCHED: "ACCEPTED",
      RUNNING: "EXECUTING",
      WAITING: "EXECUTING",
      STOPPED: "CANCELLED",
    },
  },
  cancel: {
    check: {
      ...details,
      reply: `$status = 404 ? "unknown-order" : $exists(state) ? (
        $task.forced ? (state = "STOPPED" ? "accepted" : "send") :
        state in ["CREATED", "TOBEDISPATCHED"] ? "send" :
        { "outcome": "refused", "message": "The order is " & state & ", and its vehicle may have the load" })`,
    },
    path: "/terminate",
    body: `{ "id": orderName }`,
    reply: `$status = 404 ? "unknown-order" : ${byCode("refused")}`,
  },
}
