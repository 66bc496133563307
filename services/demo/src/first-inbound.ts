import type { Site } from "./site.ts"

/** The create request of the README, in proto3 JSON. */
export const firstRequest = {
  ownerService: "LMS",
  bizType: "TWO_IN",
  bizId: "1000001",
  handlerCode: "LMS_TWO_IN_TASK",
  externalSystem: "ACS",
  externalTaskType: "7",
  startPointCode: "IN_001",
  endPointCode: "A01_01_01",
  vehicleCode: "P001",
  priority: 1,
  requestPayload: {},
}

/** Opens the inbound that `firstRequest` moves, and creates no task. */
export const openFirstInbound = (site: Site) => {
  const { bizId, vehicleCode: pallet, startPointCode: from, endPointCode: to } = firstRequest
  return site.receive([{ bizId, pallet, from, to }])
}
