let count = 0
const run = Date.now().toString(36).toUpperCase()

/** A code that no other call gives, in this run or another. */
export const unique = (prefix: string) => `${prefix}${run}_${++count}`

/** An inbound of one pallet, as JSON. Its business id, carrier and points are new each time, so it waits for no other. */
export const createRequest = (overrides: Record<string, unknown> = {}) => ({
  ownerService: "LMS",
  bizType: "TWO_IN",
  bizId: unique("B"),
  handlerCode: "LMS_TWO_IN_TASK",
  externalSystem: "ACS",
  externalTaskType: "7",
  startPointCode: unique("IN_"),
  endPointCode: unique("A01_"),
  vehicleCode: unique("P"),
  priority: 1,
  requestPayload: {},
  ...overrides,
})
