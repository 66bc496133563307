import { useSyncExternalStore } from "react"

/** The fields of the task list's address, named as in TaskFilter. */
const criteria = [
  "search",
  "statuses",
  "attention",
  "ownerService",
  "externalSystem",
  "vehicleCode",
  "pointCode",
  "bizType",
  "bizId",
  "createdAfter",
  "createdBefore",
] as const
export type Criteria = Partial<Record<(typeof criteria)[number], string>>

export type Route =
  | { readonly page: "overview" }
  | { readonly page: "list"; readonly criteria: Criteria }
  | { readonly page: "task"; readonly idOrNo: string }

// Routes are in the fragment, so the service has one page to serve and no search ends up in a proxy's log.
export const overviewLink = "#/"
export const taskLink = (idOrNo: string): string => `#/tasks/${encodeURIComponent(idOrNo)}`
export const listLink = (wanted: Criteria = {}): string => {
  const query = String(new URLSearchParams(Object.entries(wanted).filter(([, value]) => value)))
  return query ? `#/tasks?${query}` : "#/tasks"
}

const routeOf = (hash: string): Route => {
  const [, path, idOrNo, query] = /^#\/(tasks)(?:\/([^?]+))?(?:\?(.*))?$/.exec(hash) ?? []
  if (!path) return { page: "overview" }
  if (idOrNo) return { page: "task", idOrNo }
  const params = new URLSearchParams(query)
  const given = criteria.filter((name) => params.get(name)).map((name) => [name, params.get(name)])
  return { page: "list", criteria: Object.fromEntries(given) }
}

const subscribe = (notify: () => void) => {
  addEventListener("hashchange", notify)
  return () => removeEventListener("hashchange", notify)
}

export const useRoute = (): Route => routeOf(useSyncExternalStore(subscribe, () => location.hash))

export const navigate = (link: string): void => location.assign(link)
