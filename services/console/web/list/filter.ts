import { type TaskFilter, TaskStatus } from "@nl-task/contracts"
import type { StatusName } from "../parts/status.tsx"
import type { Criteria } from "../shell/route.ts"

/** What is wrong in a mistyped address is passed on for the service to refuse: dropping it would select more tasks. */
export const filterOf = ({ statuses, attention, createdAfter, createdBefore, ...texts }: Criteria) => {
  const timeOf = (text: string) => (Number.isNaN(Date.parse(text)) ? text : new Date(text))
  return {
    ...texts,
    ...(statuses && { statuses: statuses.split(",").map((name) => TaskStatus[name as StatusName] ?? name) }),
    ...(attention && { attention: true }),
    ...(createdAfter && { createdAfter: timeOf(createdAfter) }),
    ...(createdBefore && { createdBefore: timeOf(createdBefore) }),
  } as Partial<TaskFilter>
}
