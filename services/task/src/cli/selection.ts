import { TaskFilter, TaskStatus } from "@nl-task/contracts"
import { Option } from "effect"
import { Argument, type Command, Flag } from "effect/cli"
import { openStatuses, statuses } from "../lifecycle/task.ts"
import { duration, maybe, text, time, toggle } from "./flags.ts"

export type TaskName = { readonly taskId: string } | { readonly taskNo: string }

const parseName = (name: string): Option.Option<TaskName> => {
  if (/^[1-9]\d{0,15}$/.test(name)) return Option.some({ taskId: name })
  return /^T\d{12,}$/i.test(name) ? Option.some({ taskNo: name.toUpperCase() }) : Option.none()
}

export const taskArgument = Argument.String("task").pipe(
  Argument.withDescription("A task's number or id"),
  Argument.filterMap(parseName, () => "a task number such as T202607130001, or a task id"),
)

export const optionalTask = Argument.map(Argument.optional(taskArgument), Option.getOrUndefined)

export const searchFor = (task: TaskName) => ({ search: "taskId" in task ? task.taskId : task.taskNo })

/** A search also finds tasks whose business id or carrier is that number. With no name, every task passes. */
export const isNamed = (name: TaskName | undefined, id: string, taskNo: string): boolean =>
  name === undefined || [id, taskNo].includes(searchFor(name).search)

const statusesNamed = (word: string) => {
  const name = word.trim().toUpperCase().replaceAll("-", "_").replace("TASK_STATUS_", "")
  return name === "OPEN" ? openStatuses : statuses.filter((status) => status === name)
}

const parseStatuses = (list: string) => {
  const found = list.split(",").map(statusesNamed)
  return found.some(({ length }) => length === 0) ? Option.none() : Option.some(found.flat())
}

export const filterFlags = {
  statuses: text("status", "STATUS", 'Any of these, separated by commas; "open" is all that are not final').pipe(
    Flag.filterMap(parseStatuses, () => `open, or any of ${statuses.join(", ")}`),
    Flag.atLeast(0),
    Flag.map((lists) => (lists.length > 0 ? lists.flat().map((status) => TaskStatus[status]) : undefined)),
  ),
  ownerService: maybe(text("owner", "NAME", "Of this owner")),
  externalSystem: maybe(text("system", "NAME", "For this external system")),
  bizType: maybe(text("biz-type", "TYPE", "Of this business type")),
  bizId: maybe(text("biz-id", "ID", "With this business id")),
  vehicleCode: maybe(text("carrier", "CODE", "Of this carrier")),
  pointCode: maybe(text("point", "CODE", "From or to this point")),
  search: maybe(text("search", "TEXT", "A whole task number, id, carrier, point or business id")),
  attention: toggle("attention", "Only those that need attention"),
  minAgeMs: maybe(duration("min-age", "Created at least this long ago, such as 10m")),
  createdAfter: maybe(time("created-after", "Created after this time")),
  createdBefore: maybe(time("created-before", "Created before this time")),
}
export type FilterFlags = Command.Command.Config.Infer<typeof filterFlags>

export const selectsAny = (flags: FilterFlags): boolean => Object.values(flags).some(Boolean)

export const filterOf = ({ minAgeMs, ...fields }: FilterFlags): TaskFilter =>
  TaskFilter.fromPartial({
    ...fields,
    minAge: minAgeMs ? { seconds: String(Math.floor(minAgeMs / 1000)), nanos: (minAgeMs % 1000) * 1e6 } : undefined,
  })
