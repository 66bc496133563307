import type { Vocabulary } from "../vocabulary.ts"

export const vocabulary: Vocabulary = {
  status: {
    CREATED: "Created",
    READY: "Ready",
    ISSUING: "Issuing",
    ISSUED: "Issued",
    EXECUTING: "Executing",
    FINISHED_CALLBACK_PENDING: "Booking finish",
    FINISHED: "Finished",
    CANCEL_PENDING_EXTERNAL: "Cancelling",
    CANCEL_CALLBACK_PENDING: "Booking cancel",
    CANCELLED: "Cancelled",
    FAILED: "Failed",
  },
  callbackStatus: {
    PENDING: "Pending",
    SUCCESS: "Confirmed",
    FAILED: "Failing",
  },
  wait: {
    HOLD: "Release of its hold",
    TIME: "Its start time",
    PREDECESSOR: "Its predecessor",
    CARRIER: "An earlier task of the carrier",
    POINT_CAP: "Room at point",
    SYSTEM_CAP: "Room in system",
    PAUSE: "The end of a pause",
    SYSTEM: "External system",
    OWNER: "Owner",
    OPERATOR: "An operator",
  },
  attention: {
    OVERDUE: {
      title: "Overdue",
      advice: "It has been in this state for longer than the site allows. See what it waits for.",
    },
    DISPATCH_REJECTED: {
      title: "Dispatch rejected",
      advice: "The external system refused the order. Mend the cause and retry, or cancel.",
    },
    ORDER_UNKNOWN: {
      title: "Order unknown",
      advice:
        "The external system cannot say what became of the order. Check the vehicles, then retry or force an outcome.",
    },
    ORDER_FAILED: {
      title: "Order failed",
      advice: "The external system reported a failure. Check the vehicle, then retry or force an outcome.",
    },
    SYSTEM_FAILING: {
      title: "System failing",
      advice: "Calls to the external system keep failing, and are retried. Check the system.",
    },
    CANCEL_UNCONFIRMED: {
      title: "Cancel unconfirmed",
      advice: "The vehicle may still be moving. If no vehicle has the order, force the cancel.",
    },
    CALLBACK_FAILING: {
      title: "Callback failing",
      advice: "The owner has not booked the change. Mend the owner, or book it by hand.",
    },
    CONTRADICTION: {
      title: "Contradiction",
      advice: "A report contradicts the recorded outcome. Read the history, and check the load and the books.",
    },
    LOAD_LOST: {
      title: "Load lost",
      advice: "Nobody knows where the load is. Find it, then say where it is or release the carrier.",
    },
    ACTION_UNANSWERED: {
      title: "Vehicle waiting",
      advice: "A vehicle waits to enter or leave a point. Check the owner, or answer in its place.",
    },
    UNREADABLE_FEEDBACK: {
      title: "Unreadable feedback",
      advice: "A webhook about this task could not be used. Read it in the history.",
    },
    RESTORED: {
      title: "Restored from backup",
      advice: "The move may have happened since the backup. Check it, then retry or force an outcome.",
    },
  },
  operation: {
    ISSUE: { title: "Release hold", consequence: "The task is dispatched as soon as it is admitted." },
    CANCEL: {
      title: "Cancel task",
      consequence:
        "The external system is asked to stop, and may refuse. Once the move has stopped, the owner rolls it back. Successors are cancelled too.",
    },
    CHANGE_DESTINATION: {
      title: "Change destination",
      consequence:
        "Before dispatch the change is made at once. Afterwards the external system is asked, and may refuse.",
    },
    SET_PRIORITY: { title: "Set priority", consequence: "A larger priority is dispatched first." },
    RETRY: {
      title: "Retry",
      consequence:
        "An order that is still alive is followed. A failed or unknown one is replaced by a new order only if you attest that it is dead: if it is not, the load is moved twice.",
    },
    FORCE_FINISH: {
      title: "Force finish",
      consequence:
        "Declares the load delivered, whatever the external system says, and withdraws a live order. The owner books the finish. This cannot be undone.",
    },
    FORCE_CANCEL: {
      title: "Force cancel",
      consequence:
        "Declares the move cancelled although a vehicle may still carry it out, and withdraws a live order. The owner rolls it back. This cannot be undone.",
    },
    RETRY_CALLBACK: {
      title: "Retry callback",
      consequence: "The owner is called back now, without waiting for the next try.",
    },
    STOP_CALLBACK: {
      title: "Book by hand",
      consequence:
        "First, callbacks are stopped, so that the owner does not book beside you. This waits until those in flight have ended: book nothing before it has answered.",
    },
    CONFIRM_BY_HAND: {
      title: "Confirm booking",
      consequence:
        "The task becomes final, and its owner is never called back. Confirm only after you have booked the change in the owner's system. This cannot be undone.",
    },
    RESUME_CALLBACK: {
      title: "Resume callbacks",
      consequence: "The owner is called back again. Undo first whatever you have booked by hand.",
    },
    ANSWER_ACTION: {
      title: "Answer vehicle",
      consequence: "Answers in the owner's place, and the vehicle moves on. Check first that the point is safe.",
    },
    RELEASE_CARRIER: {
      title: "Release carrier",
      consequence:
        "Later tasks of the carrier may start, and the old order is no longer followed. Check first where the load is, and that no vehicle has it.",
    },
    ACKNOWLEDGE: {
      title: "Acknowledge",
      consequence:
        "Takes the task off the attention list until something else happens to it. The task itself does not move on.",
    },
  },
  bulk: {
    CANCEL: {
      title: "Cancel all",
      consequence:
        "Cancels every open task that the filter selects, on all pages, and their successors. External systems are asked to stop, and owners roll back.",
    },
    RETRY: {
      title: "Retry all",
      consequence:
        "Retries every failed task that the filter selects, on all pages. The external system is first asked about each order that it may hold. Unless you attest that they are dead, tasks with a failed or unknown order stay failed.",
    },
    ACKNOWLEDGE: {
      title: "Acknowledge all",
      consequence:
        "Takes every task that the filter selects, on all pages, off the attention list. The tasks themselves do not move on.",
    },
  },
  actionType: {
    PICKED: "Picked",
    APPLY_ENTER: "Asks to enter",
    APPLY_LEAVE: "Asks to leave",
  },
  decision: {
    ALLOW: "Allow",
    WAIT: "Wait",
    REDIRECT: "Send elsewhere",
  },
  health: {
    UP: "Up",
    FAILING: "Failing",
  },
  event: {
    CREATED: "Created",
    HOLD_RELEASED: "Hold released",
    READY: "Ready for dispatch",
    DISPATCHED: "Dispatched",
    ACCEPTED: "Order accepted",
    DISPATCH_NOT_TAKEN: "Dispatch not taken",
    DISPATCH_UNANSWERED: "Dispatch unanswered",
    DISPATCH_REJECTED: "Dispatch rejected",
    FEEDBACK: "Feedback",
    UNREADABLE: "Unreadable webhook",
    ASKED: "Order's state asked",
    ASK_FAILED: "Could not ask the order's state",
    ACTION: "Vehicle's action",
    ACTION_WAITING: "Vehicle told to wait",
    ACTION_ANSWERED: "Vehicle answered",
    PICKED_RELAYED: "Owner told of the pick",
    RELAY_FAILED: "Could not relay to the owner",
    VEHICLE_RELEASED: "Vehicle released",
    RELEASE_FAILED: "Could not release the vehicle",
    CANCEL_REQUESTED: "Cancel requested",
    CANCEL_ACCEPTED: "Cancel accepted",
    CANCEL_REFUSED: "Cancel refused",
    CANCEL_FAILED: "Cancel unanswered",
    CANCEL_ORDER_UNKNOWN: "Order to cancel is unknown",
    CANCELLED_UNSENT: "Cancelled before it was taken",
    DESTINATION_REQUESTED: "New destination requested",
    DESTINATION_CHANGED: "Destination changed",
    DESTINATION_REFUSED: "New destination refused",
    REDIRECT_FAILED: "New destination unanswered",
    PUBLISHED: "Callback published",
    CALLBACK_FAILED: "Callback failed",
    CALLBACK_RETRIED: "Callback retried",
    CALLBACK_STOPPED: "Callbacks stopped",
    CALLBACK_RESUMED: "Callbacks resumed",
    CONFIRMED: "Confirmed by the owner",
    BOOKED_BY_HAND: "Booked by hand",
    ATTENTION: "Attention raised",
    ACKNOWLEDGED: "Acknowledged",
    PRIORITY_SET: "Priority set",
    RETRY_REQUESTED: "Retry requested",
    NEW_ORDER: "New order",
    FORCED_FINISH: "Finish forced",
    FORCED_CANCEL: "Cancel forced",
    LOAD_LOCATED: "Load located",
    CARRIER_RELEASED: "Carrier released",
    RESTORED: "Restored from a backup",
  },
  error: {
    UNREACHABLE: "The service cannot be reached",
    INVALID_FIELD: "A field is not valid",
    MALFORMED_REQUEST: "The request is malformed",
    UNKNOWN_OWNER: "No such owner is configured",
    UNKNOWN_SYSTEM: "No such external system is configured",
    UNKNOWN_HANDLER: "The owner has no such handler",
    PREDECESSOR_CYCLE: "The tasks would wait for each other",
    TASK_NOT_FOUND: "There is no such task",
    UNKNOWN_CALL: "The service does not know this call. Reload the page",
    REQUEST_ID_REUSED: "The request id belongs to another request",
    DUPLICATE_TASK: "The same task exists already",
    ILLEGAL_TRANSITION: "The task's state does not allow this",
    TOO_LATE: "It is too late for this",
    WRONG_EVENT: "The task does not wait for this event",
    CANCEL_REFUSED: "The external system refused, and the move goes on",
    DESTINATION_REFUSED: "The external system does not take the new destination",
    POINT_FULL: "The point is at its cap",
    ATTESTATION_NEEDED: "You must attest that the old order is dead",
    LIMIT_REACHED: "A limit has been reached",
    HANDLER_FAILED: "The owner's handler failed",
    UNAUTHENTICATED: "The token is not valid",
    PERMISSION_DENIED: "This token's role does not allow it",
    MESSAGE_TOO_LARGE: "The message is too large",
    OVERLOADED: "The service is overloaded. Try again shortly",
    CALLBACK_FAILED: "Recorded, but the owner's callback failed and is retried",
    CALLBACK_PENDING: "Recorded, but the owner has not yet confirmed",
    SYSTEM_UNAVAILABLE: "The external system does not answer",
    STORE_UNAVAILABLE: "The service cannot reach its database",
    SHUTTING_DOWN: "The service is shutting down",
    INTERNAL: "The service had an internal error",
  },
}
