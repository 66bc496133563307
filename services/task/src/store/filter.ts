import type { Status, Task } from "../lifecycle/task.ts"

/** Empty fields match everything. */
export interface Filter {
  readonly statuses: ReadonlyArray<Status>
  readonly ownerService: string
  readonly externalSystem: string
  readonly bizType: string
  readonly bizId: string
  readonly vehicleCode: string
  readonly pointCode: string
  readonly search: string
  readonly attention: boolean
  readonly createdFrom: number
  readonly createdBefore: number
}

export const everything: Filter = {
  statuses: [],
  ownerService: "",
  externalSystem: "",
  bizType: "",
  bizId: "",
  vehicleCode: "",
  pointCode: "",
  search: "",
  attention: false,
  createdFrom: 0,
  createdBefore: Infinity,
}

const is = (wanted: string, ...values: Array<string>) => wanted === "" || values.includes(wanted)

export const matchesBucket = (
  filter: Filter,
  status: Status,
  peers: { readonly ownerService: string; readonly externalSystem: string },
): boolean =>
  (filter.statuses.length === 0 || filter.statuses.includes(status)) &&
  is(filter.ownerService, peers.ownerService) &&
  is(filter.externalSystem, peers.externalSystem)

export const matches = (filter: Filter, task: Task, status: Status = task.status): boolean => {
  const { spec } = task
  return (
    matchesBucket(filter, status, spec) &&
    is(filter.bizType, spec.bizType) &&
    is(filter.bizId, spec.bizId) &&
    is(filter.vehicleCode, spec.vehicleCode) &&
    is(filter.pointCode, spec.startPointCode, spec.endPointCode) &&
    (is(filter.search, spec.bizId, spec.vehicleCode, spec.startPointCode, spec.endPointCode, String(spec.id)) ||
      filter.search.toUpperCase() === spec.taskNo) &&
    (!filter.attention || task.attention !== null) &&
    spec.createdAt >= filter.createdFrom &&
    spec.createdAt < filter.createdBefore
  )
}
