import type { Mapping } from "../../config/mapping.ts"

const service = "/rcms/services/rest/hikRpcService"
const envelope = (reqCode = "$callId") =>
  `"reqCode": ${reqCode}, "reqTime": $localTime, "clientCode": $vars.clientCode, "tokenCode": $vars.tokenCode`
const position = (code: string) => `{ "positionCode": ${code}, "type": $vars.positionType }`

/** The codes "6" (still running) and "99" leave the outcome unknown. */
const byCode = (no: string) =>
  `{ "outcome": $string(code) = "0" ? "accepted" : $string(code) = "1" ? "${no}", "message": message }`

const query = (suffix: string) => ({
  path: `${service}/queryTaskStatus`,
  body: `{ ${envelope(`$callId & "${suffix}"`)}, "taskCodes": [orderName] }`,
})

/** Gives `unknown` if the answer lists no order, and `known` with `$state` and `$hadRobot` if it lists ours. */
const byOrder = (unknown: string, known: string) => `$string(code) = "0" and $type(data) = "array" ? (
  $order := data[$string(taskCode) = $task.orderName];
  $state := $string($order.taskStatus);
  $hadRobot := $task.picked or $boolean($order.agvCode) = true;
  $count(data) = 0 ? "${unknown}" : $exists($state) ? (${known}))`

const stopped = `"The order was cancelled under way. Check where the rack is"`

/**
 * Hikrobot RCS-2000 3.x. A cancel puts the rack down where the robot stands, and the only news of the pick is one
 * callback, which may be lost or late. So only an order that never had a robot cancels cleanly.
 */
export const hikrobot: Mapping = {
  vars: { taskType: "F01", positionType: "00", forceCancel: "0" },
  dispatch: {
    path: `${service}/genAgvSchedulingTask`,
    // Sites differ in the range and direction of priority, so none is sent unless dispatchPayload has one.
    body: `$merge([dispatchPayload ? dispatchPayload : {}, {
      ${envelope()},
      "taskTyp": externalTaskType ? externalTaskType : $vars.taskType,
      "taskCode": orderName,
      "podCode": vehicleCode,
      "positionCodePath": [${position("startPointCode")}, ${position("endPointCode")}]
    }])`,
    reply: `$status = 429 ? "busy" : ${byCode("rejected")}`,
  },
  ask: {
    ...query(""),
    reply: byOrder(
      "UNKNOWN_ORDER",
      `$state = "5" and $hadRobot and $not($task.forced) ? { "state": "FAILED", "message": ${stopped} } : $state`,
    ),
    states: {
      0: "FAILED",
      1: "ACCEPTED",
      2: "EXECUTING",
      3: "ACCEPTED",
      4: "EXECUTING",
      5: "CANCELLED",
      6: "ACCEPTED",
      9: "FINISHED",
      10: "FAILED",
    },
  },
  cancel: {
    check: {
      // RCS takes two requests with one reqCode for the same request.
      ...query("Q"),
      reply: byOrder(
        "unknown-order",
        `$hadRobot and $not($task.forced) ?
          { "outcome": "refused", "message": "A robot has the order, and may have lifted the rack" } :
          $state = "5" ? "accepted" : "send"`,
      ),
    },
    path: `${service}/cancelTask`,
    // Never agvCode: it would cancel whatever task that robot has.
    body: `{ ${envelope()}, "taskCode": orderName, "forceCancel": $vars.forceCancel }`,
    reply: byCode("refused"),
  },
  release: {
    path: `${service}/continueTask`,
    body: `{
      ${envelope()},
      "taskCode": orderName,
      "nextPositionCode": action.decision = "ACTION_DECISION_REDIRECT" ? ${position("endPointCode")}
    }`,
    reply: byCode("refused"),
  },
  webhook: {
    reports: `{
      "orderName": taskCode,
      "type": method = "cancel" ? (robotCode ? method : "CANCELLED") : method,
      "message": method = "cancel" and robotCode ? ${stopped},
      "eventId": reqCode,
      "payload": { "robotCode": robotCode }
    }`,
    types: {
      start: "EXECUTING",
      outbin: "PICKED",
      end: "FINISHED",
      cancel: "FAILED",
      applyEnter: "APPLY_ENTER",
      applyLeave: "APPLY_LEAVE",
    },
    acknowledge: `{ "code": "0", "message": $problem ? $problem : "OK", "reqCode": reqCode }`,
  },
}
