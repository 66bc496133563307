declare const brand: unique symbol

/**
 * Proof that the business change of one event is booked. Only this settles a task, and only the three functions
 * below make one, each from a value that says so. A failure has no such value.
 */
export interface Confirmation {
  readonly [brand]: true
  readonly eventId: string
  readonly byHand: { readonly actor: string; readonly reason: string } | undefined
}

const confirm = (eventId: string, byHand?: Confirmation["byHand"]) => ({ eventId, byHand }) as Confirmation

/** The owner answered a synchronous callback with success. */
export const confirmedByReply = (reply: { readonly _tag: "Handled"; readonly eventId: string }): Confirmation =>
  confirm(reply.eventId)

/** The owner called ReceiveCallbackResult with SUCCESS. */
export const confirmedByReport = (report: {
  readonly result: "CALLBACK_STATUS_SUCCESS"
  readonly eventId: string
}): Confirmation => confirm(report.eventId)

/** An operator booked the change by hand. */
export const confirmedByHand = (statement: {
  readonly step: "RESOLVE_STEP_CONFIRM"
  readonly eventId: string
  readonly actor: string
  readonly reason: string
}): Confirmation => confirm(statement.eventId, { actor: statement.actor, reason: statement.reason })
