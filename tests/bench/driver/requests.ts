/** 200 bytes as JSON. */
export const payload = { lot: "L-2207-000451", sku: "SKU-88123-BLUE-XL", quantity: 48, note: "x".repeat(127) }

/** A create request as JSON. Business id and carrier are the task's own, and the key is random, as a client's is. */
export const requestOf = (serial: number) => ({
  requestId: crypto.randomUUID(),
  ownerService: "LMS",
  bizType: "TWO_IN",
  bizId: `B${serial}`,
  handlerCode: "LMS_TWO_IN_TASK",
  externalSystem: "ACS",
  externalTaskType: "7",
  startPointCode: `IN_${serial % 20}`,
  endPointCode: `A_${serial % 5000}`,
  vehicleCode: `P${serial}`,
  priority: 1,
  requestPayload: payload,
})

export type TaskRequest = ReturnType<typeof requestOf>

/** For a vendor's dispatch, which names the carrier and not the business id. */
export const bizIdOfCarrier = (vehicleCode: string) => `B${vehicleCode.slice(1)}`
