import type { Task, TaskFilter } from "@nl-task/contracts"
import { keepPreviousData, type QueryClient, useQuery } from "@tanstack/react-query"
import { type CallError, gateway, pagesOf } from "./gateway.ts"

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: CallError
  }
}

export const useOverview = () =>
  useQuery({ queryKey: ["overview"], queryFn: ({ signal }) => gateway.getOverview({}, { signal }) })

/** What the whole page knows of the site. Ages are by the service's clock, since a terminal's is often wrong. */
export const useSite = () => {
  const { data } = useOverview()
  return {
    now: data?.now ?? new Date(),
    caller: data?.caller ?? "",
    canOperate: data?.canOperate ?? false,
    owners: data?.owners.map(({ name }) => name) ?? [],
    systems: data?.externalSystems.map(({ name }) => name) ?? [],
  }
}

export const useTasks = (filter: Partial<TaskFilter>, pageSize: number, pageToken = "") =>
  useQuery({
    queryKey: ["tasks", filter, pageSize, pageToken],
    queryFn: ({ signal }) => gateway.listTasks({ filter, pageSize, pageToken }, { signal }),
  })

export const useTask = (idOrNo: string) =>
  useQuery({
    queryKey: ["task", idOrNo],
    queryFn: ({ signal }) =>
      gateway.getTask(/^\d+$/.test(idOrNo) ? { taskId: idOrNo } : { taskNo: idOrNo }, { signal }),
  })

/** A history can be long, so it is read again only when its task has changed. */
export const useHistory = ({ id: taskId, updatedAt }: Task) =>
  useQuery({
    queryKey: ["history", taskId, updatedAt],
    placeholderData: keepPreviousData,
    queryFn: async ({ signal }) => {
      const pages = await Array.fromAsync(
        pagesOf((pageToken) => gateway.listTaskEvents({ taskId, pageToken }, { signal })),
      )
      return pages.flatMap(({ events }) => events)
    },
  })

/** Reads again all that is on the screen. */
export const refresh = (client: QueryClient): Promise<void> =>
  client.invalidateQueries({ predicate: ({ queryKey, state }) => queryKey[0] !== "history" || state.error !== null })
