import { readFileSync } from "node:fs"
import { join } from "node:path"
import { repositoryRoot } from "@nl-task/servers"
import { createRequest, startFakeFleet, startNlTask, type TestScope, unique } from "../support/index.ts"

/** A name of this run's own, and so a topic of its own on the shared broker. */
export const ownerName = unique("LMS")

export const tokens = {
  /** What nl-task presents to the owner. */
  callback: "callback-0123456789",
  owner: "owner-0123456789",
  fleet: "fleet-0123456789",
  operator: "operator-0123456789",
}

/** 200 KB in UTF-8: well past HTTP/2's first flow-control window of 64 KiB. */
export const longNote = "批次🚚".repeat(20_000)

/** The real nl-task, with tokens and a fake fleet. `address` has the owner's `target` or `url`. */
export const startSite = async (scope: TestScope, address: object) => {
  const fleet = await scope.use(startFakeFleet())
  const owners = (owner: object) => ({ [ownerName]: { ...owner, token: tokens.callback, timeout: "60s" } })
  const settings = {
    owners: owners(address),
    "external-systems": { ACS: fleet.settings },
    tokens: {
      [ownerName]: { token: tokens.owner, role: "owner" },
      ACS: { token: tokens.fleet, role: "external-system" },
      operator: { token: tokens.operator, role: "operator" },
    },
  }
  const service = await scope.use(startNlTask(settings, { token: tokens.fleet }))
  return {
    ...service,
    /** Starts nl-task again, on the same data, with another way to the owner. */
    rewire: async (owner: object, changes: object = {}) => {
      service.configure({ ...changes, owners: owners(owner) })
      await service.restart()
    },
    issued: async (overrides = {}) => {
      const request = createRequest({ ownerService: ownerName, ...overrides })
      const { task } = await service.call("CreateTask", request, { token: tokens.owner })
      return service.reaches(task, "ISSUED")
    },
    operate: (call: string, task: { id: string }, fields = {}) =>
      service.call(call, { taskId: task.id, reason: "stock count", ...fields }, { token: tokens.operator }),
    /** Reports as a vehicle would, and gives the decision. */
    act: async (task: { id: string }, type: string) => {
      const request = { taskId: task.id, externalEventId: unique("e"), type: `ACTION_TYPE_${type}` }
      return (await service.call("ReportAction", request)).decision
    },
  }
}

type Site = Awaited<ReturnType<typeof startSite>>

/** A look into an owner's database, on PostgreSQL or SQLite. */
export const openBooks = async (scope: TestScope, url: string) => {
  const sql = await scope.use(new Bun.SQL(url))
  const dialect = url.startsWith("sqlite:") ? "sqlite" : "postgres"
  if (dialect === "sqlite") await sql`pragma busy_timeout = 30000`
  return {
    sql,
    createTables: async () => {
      for (const file of [`packages/execute/sql/inbox.${dialect}.sql`, "tests/interop/stock.sql"]) {
        await sql.unsafe(readFileSync(join(repositoryRoot, file), "utf8"))
      }
    },
    of: async (task: { vehicleCode: string }) => [
      ...(await sql`select event_id, point_code, note from bookings where carrier = ${task.vehicleCode}`),
    ],
    lock: (point: string) => sql`insert into locked_points values (${point})`,
    unlock: (point: string) => sql`delete from locked_points where point_code = ${point}`,
  }
}

type Books = Awaited<ReturnType<typeof openBooks>>

/** What a suite works on. It is filled in `beforeAll`. */
export interface Example {
  site: Site
  books: Books
}
