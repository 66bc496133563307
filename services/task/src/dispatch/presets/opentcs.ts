import type { Mapping } from "../../config/mapping.ts"

const order = "/v1/transportOrders/{orderName}"

/** A withdrawn vehicle carries out the commands that it has, and the last step of a route includes its operation. */
const whereabouts = `
  $picked := destinations[0].state = "FINISHED";
  $onLastStep := currentDriveOrderIndex >= 0 and
    currentRouteStepIndex >= $count(driveOrders[$$.currentDriveOrderIndex].route.steps) - 1;
  $untouched := destinations[0].state in ["PRISTINE", "TRAVELLING"] and $not($onLastStep);
  $dead := state in ["FAILED", "UNROUTABLE"];`

/** The web API v1 of openTCS 7. */
export const opentcs: Mapping = {
  vars: { load: "Load cargo", unload: "Unload cargo" },
  dispatch: {
    path: order,
    // Only named fields of dispatchPayload pass: incompleteName would defeat the order's name.
    body: `{
      "destinations": [
        { "locationName": startPointCode, "operation": $vars.load },
        { "locationName": endPointCode, "operation": $vars.unload }
      ],
      "deadline": dispatchPayload.deadline,
      "intendedVehicle": dispatchPayload.intendedVehicle,
      "type": dispatchPayload.type,
      "properties": [{ "key": "carrier", "value": vehicleCode }]
    }`,
    reply: `$status in [200, 409] ? "accepted" : $status = 429 ? "busy" :
      $status in [400..499] ? { "outcome": "rejected", "message": $summary }`,
    after: { path: "/v1/transportOrders/dispatcher/trigger" },
  },
  ask: {
    method: "GET",
    path: order,
    // A withdrawal and a vehicle's failure both end FAILED, so it is a cancel only if we asked for one.
    reply: `$status = 404 ? "UNKNOWN_ORDER" : $status = 200 ? (${whereabouts}
      $not($dead) ? { "state": state, "picked": $picked } :
      $untouched and $task.status = "TASK_STATUS_CANCEL_PENDING_EXTERNAL" ? "CANCELLED" : {
        "state": "FAILED",
        "picked": $picked,
        "message": $untouched ? "The order is " & state & ". The load is at the start" :
          $picked and $onLastStep ? "The order stopped at the unload. The load may be at the destination" :
          $picked ? "The order stopped with the load on " & processingVehicle :
          "The order stopped at the pick. The load may be on " & processingVehicle
      })`,
    states: {
      RAW: "ACCEPTED",
      ACTIVE: "ACCEPTED",
      DISPATCHABLE: "ACCEPTED",
      BEING_PROCESSED: "EXECUTING",
      WITHDRAWN: "EXECUTING",
    },
  },
  cancel: {
    check: {
      method: "GET",
      path: order,
      reply: `$status = 404 ? "unknown-order" : $status = 200 and $exists(destinations) ? (${whereabouts}
        $task.forced or $untouched ? "send" :
        { "outcome": "refused", "message": "The load has been picked, or may have been" })`,
    },
    // An immediate withdrawal can cause collisions.
    path: `${order}/withdrawal?immediate=false`,
    reply: `$status = 200 ? "accepted" : $status = 404 ? "unknown-order" :
      $status = 400 ? { "outcome": "refused", "message": $summary }`,
  },
}
