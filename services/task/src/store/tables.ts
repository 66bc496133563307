/**
 * A task is two rows. `task` is written once and carries the indexes for searching. `task_state` changes at every
 * step, and its partial indexes hold only the tasks that wait for something, so they stay small however many are stored.
 */
export interface Tables {
  /** One row, whose lock is the writer's. */
  site: { id: number; schema_version: number; state: string }
  task: {
    id: number
    task_no: string
    request_key: string | undefined
    content_key: string
    biz_type: string
    biz_id: string
    vehicle_code: string
    start_point: string
    end_point: string
    spec: string
    request_payload: string
    dispatch_payload: string
  }
  task_state: {
    id: number
    /** "<status>/<owner>/<system>". */
    bucket: string
    attention: number | undefined
    wake_at: number | undefined
    system_queue: string | undefined
    wait_queue: string | undefined
    /** The order within either of those two queues. */
    system_rank: number | undefined
    owner_queue: string | undefined
    owner_rank: number | undefined
    claim_carrier: string | undefined
    claim_start: string | undefined
    claim_end: string | undefined
    claim_redirect: string | undefined
    state: string
    result_payload: string
  }
  /** The events of one task in one commit. `sequence` is that of the last. The site's own have `task_id` 0. */
  task_event: { sequence: number; task_id: number; at: number; events: string }
  notice: { id: number; at: number; external_system: string; message: string; raw: string }
  throughput: { minute: number; finished: number; cancelled: number; cycle_ms: number }
}

/** Rows to insert, or to replace by their key. */
export type Writes = { readonly [T in keyof Tables]?: ReadonlyArray<Tables[T]> }

/** The key of a table is its first column. */
export const columns: { readonly [T in keyof Tables]: ReadonlyArray<keyof Tables[T] & string> } = {
  site: ["id", "schema_version", "state"],
  task: [
    "id",
    "task_no",
    "request_key",
    "content_key",
    "biz_type",
    "biz_id",
    "vehicle_code",
    "start_point",
    "end_point",
    "spec",
    "request_payload",
    "dispatch_payload",
  ],
  task_state: [
    "id",
    "bucket",
    "attention",
    "wake_at",
    "system_queue",
    "wait_queue",
    "system_rank",
    "owner_queue",
    "owner_rank",
    "claim_carrier",
    "claim_start",
    "claim_end",
    "claim_redirect",
    "state",
    "result_payload",
  ],
  task_event: ["sequence", "task_id", "at", "events"],
  notice: ["id", "at", "external_system", "message", "raw"],
  throughput: ["minute", "finished", "cancelled", "cycle_ms"],
}

export const tableNames = Object.keys(columns) as ReadonlyArray<keyof Tables>

/** Stands for a payload that was left in the database. It is no JSON, and writing it back changes nothing. */
export const unread = "?"

const update = (table: keyof Tables, name: string) =>
  name.endsWith("_payload")
    ? `${name} = case excluded.${name} when '${unread}' then ${table}.${name} else excluded.${name} end`
    : `${name} = excluded.${name}`

/** `source` is VALUES or a SELECT. History is only ever added to, so a clash there is an error. */
export const upsertSql = (table: keyof Tables, source: string): string => {
  const [key, ...rest] = columns[table]
  const insert = `insert into ${table} (${columns[table].join(", ")}) ${source}`
  if (table === "task_event") return insert
  return `${insert} on conflict (${key}) do update set ${rest.map((name) => update(table, name)).join(", ")}`
}
