import { Record } from "effect"
import type { NlTask } from "../contenders/nl-task.ts"
import { historyDays } from "./site.ts"

export type Read = readonly [call: string, request: object]

const statuses = (...names: Array<string>) => ({ statuses: names.map((name) => `TASK_STATUS_${name}`) })
const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString()

/** Every kind of read that the CLI and the console make, by what it is. */
export const readsOf = async ({ call }: NlTask): Promise<Record<string, Read>> => {
  const midway = { createdBefore: daysAgo(historyDays / 2) }
  const { tasks, nextPageToken } = await call("ListTasks", { filter: midway })
  const [old] = tasks
  const filters = {
    everything: {},
    "a common status": statuses("FINISHED"),
    "a rare status": statuses("FAILED"),
    "a status that none has": statuses("CANCEL_PENDING_EXTERNAL"),
    "all open": statuses("CREATED", "READY", "ISSUING", "ISSUED", "EXECUTING", "FAILED"),
    attention: { attention: true },
    "a common owner": { ownerService: "WMS" },
    "a rare owner": { ownerService: "QMS" },
    "a rare owner and system": { ownerService: "QMS", externalSystem: "LIFT" },
    "a common business type": { bizType: "OUT" },
    "a rare business type": { bizType: "COUNT" },
    "a business type that none has": { bizType: "NONE" },
    "a business id": { bizId: old.bizId },
    "a carrier": { vehicleCode: old.vehicleCode },
    "a busy point": { pointCode: "IN_0" },
    "a quiet point": { pointCode: "A_77" },
    "a busy point and a rare system": { pointCode: "IN_0", externalSystem: "LIFT" },
    "a busy point, cancelled": { pointCode: "IN_0", ...statuses("CANCELLED") },
    "common values that never meet": { pointCode: "IN_0", ...statuses("FINISHED"), bizType: "NONE" },
    "waiting for a day": { ...statuses("READY"), minAge: "86400s" },
    "a week long ago": { ...midway, createdAfter: daysAgo(historyDays / 2 + 7) },
  }
  const searches = {
    "a task number": old.taskNo,
    "a task id": old.id,
    "a carrier": old.vehicleCode,
    "a busy point": "IN_0",
    "nothing found": "NONE",
  }
  return {
    ...Record.mapEntries(filters, (filter, name) => [`list: ${name}`, ["ListTasks", { filter }] as const]),
    "list: a page far back": ["ListTasks", { pageToken: nextPageToken }],
    "list: a page of 1,000": ["ListTasks", { pageSize: 1000 }],
    ...Record.mapEntries(searches, (search, name) => [
      `search: ${name}`,
      ["ListTasks", { filter: { search } }] as const,
    ]),
    overview: ["GetOverview", {}],
    "a task by id": ["GetTask", { taskId: old.id }],
    "a task by number": ["GetTask", { taskNo: old.taskNo }],
    "a task's history": ["ListTaskEvents", { taskId: old.id }],
    "the site's history": ["ListTaskEvents", { site: true }],
  }
}
