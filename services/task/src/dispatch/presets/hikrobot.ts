import type { Mapping } from "../../config/mapping.ts"

const service = "/rcms/services/rest/hikRpcService"
const envelope = `"reqCode": $callId, "reqTime": $localTime, "clientCode": $vars.clientCode, "tokenCode": $vars.tokenCode`
const position = (code: string) => `{ "positionCode": ${code}, "type": $vars.positionType }`

/** The codes "6" (still running) and "99" leave the outcome unknown. */
const byCode = (no: string) =>
  `{ "outcome": $string(code) = "0" ? "accepted" : $string(code) = "1" ? "${no}", "message": message }`

/** Hikrobot RCS-2000 3.x. */
export const hikrobot: Mapping = {
  vars: { taskType: "F01", positionType: "00", forceCancel: "0" },
  dispatch: {
    path: `${service}/genAgvSchedulingTask`,
    // Sites differ in the range and direction of priority, so none is sent unless dispatchPayload has one.
    body: `$merge([dispatchPayload ? dispatchPayload : {}, {
      ${envelope},
      "taskTyp": externalTaskType ? externalTaskType : $vars.taskType,
      "taskCode": orderName,
      "podCode": vehicleCode,
      "positionCodePath": [${position("startPointCode")}, ${position("endPointCode")}]
    }])`,
    reply: `$status = 429 ? "busy" : ${byCode("rejected")}`,
  },
  ask: {
    path: `${service}/queryTaskStatus`,
    body: `{ ${envelope}, "taskCodes": [orderName] }`,
    reply: `$string(code) = "0" and $type(data) = "array" ?
      ($count(data) = 0 ? "UNKNOWN_ORDER" : data[$string(taskCode) = $task.orderName].taskStatus)`,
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
      reply: `$task.picked and $not($task.forced) ?
        { "outcome": "refused", "message": "The rack is lifted, and would be put down where the robot stands" } : "send"`,
    },
    path: `${service}/cancelTask`,
    // Never agvCode: it would cancel whatever task that robot has.
    body: `{ ${envelope}, "taskCode": orderName, "forceCancel": $vars.forceCancel }`,
    reply: byCode("refused"),
  },
  release: {
    path: `${service}/continueTask`,
    body: `{
      ${envelope},
      "taskCode": orderName,
      "nextPositionCode": action.decision = "ACTION_DECISION_REDIRECT" ? ${position("endPointCode")}
    }`,
    reply: byCode("refused"),
  },
  webhook: {
    reports: `{ "orderName": taskCode, "type": method, "eventId": reqCode, "payload": { "robotCode": robotCode } }`,
    types: {
      start: "EXECUTING",
      outbin: "PICKED",
      end: "FINISHED",
      cancel: "CANCELLED",
      applyEnter: "APPLY_ENTER",
      applyLeave: "APPLY_LEAVE",
    },
    acknowledge: `{ "code": "0", "message": $problem ? $problem : "OK", "reqCode": reqCode }`,
  },
}
