import {
  type BatchCreateTasksRequest,
  GetTaskRequest,
  limits,
  ListTasksRequest,
  type Task,
  type TaskFilter,
  TaskStatus,
} from "@nl-task/contracts"
import { Effect, Option, Schedule, Stream } from "effect"
import { DemoError } from "./json-api.ts"
import type { Site } from "./site.ts"

export const isFinal = ({ status }: Task): boolean => status === TaskStatus.FINISHED || status === TaskStatus.CANCELLED

export const createTasks = ({ api }: Site, batch: BatchCreateTasksRequest) =>
  Effect.map(api.batchCreateTasks(batch), ({ results }) => results.flatMap(({ task }) => task ?? []))

export const listTasks = ({ api }: Site, filter: Partial<TaskFilter> = {}) =>
  Stream.paginate("", (pageToken) =>
    Effect.map(
      api.listTasks(ListTasksRequest.create({ filter, pageToken, pageSize: limits.pageSize })),
      ({ tasks, nextPageToken }) => [tasks, Option.liftPredicate(nextPageToken, Boolean)] as const,
    ),
  ).pipe(Stream.runCollect)

/** Waits until each task is as wanted. */
export const awaitTasks = (site: Site, tasks: ReadonlyArray<Task>, what: string, isSo: (task: Task) => boolean) =>
  Effect.forEach(tasks, ({ id, taskNo }) =>
    site.api.getTask(GetTaskRequest.create({ taskId: id })).pipe(
      Effect.repeat({ until: ({ task }) => task !== undefined && isSo(task), schedule: Schedule.spaced(20) }),
      Effect.timeoutOrElse({
        duration: "1 minute",
        orElse: () => new DemoError({ message: `${taskNo} was not ${what} after a minute.\n${site.service.logs()}` }),
      }),
    ),
  )
