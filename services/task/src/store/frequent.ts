import { type Kysely, sql } from "kysely"
import type { Dialect } from "./dialect.ts"
import { type Tables, unread } from "./tables.ts"

const smallPayloadBytes = 4096
const payloadColumns = ["request_payload", "dispatch_payload", "result_payload"] as const
/** Both databases know a value's length in bytes without reading it. */
const smallPayloads = payloadColumns.map((name) =>
  sql.raw<string>(`case when octet_length(${name}) > ${smallPayloadBytes} then '${unread}' else ${name} end`).as(name),
)

/** The two reads of every lifecycle, compiled once, since that costs more than running them. They take only lists. */
export const compileFrequent = (db: Kysely<Tables>, list: Dialect["list"]) => {
  const byIds = db
    .selectFrom(list([0]))
    .innerJoin("task", "task.id", "list.value")
    .innerJoin("task_state", "task_state.id", "list.value")
    .select(["spec", "state"])
  const keys = list([""])
  // By content: the latest that is not CANCELLED. By carrier: the latest that holds it, with the bounds and the
  // order spelt so that PostgreSQL cannot walk the primary key instead.
  const earlier = sql<{ map: "byRequestKey" | "byContentKey" | "lastOnCarrier"; value: string; id: number }>`
    select * from (
      select 'byRequestKey' as map, value, (select id from task where request_key = list.value) as id
      from ${keys}
      union all
      select 'byContentKey', value, (
        select task.id from task cross join task_state
        where content_key >= list.value and content_key <= list.value
          and task_state.id = task.id and bucket not like 'CANCELLED/%'
        order by content_key desc, task.id desc limit 1)
      from ${keys}
      union all
      select 'lastOnCarrier', value, (
        select id from task_state where claim_carrier >= list.value and claim_carrier <= list.value
        order by claim_carrier desc, id desc limit 1)
      from ${keys}
    ) as found where id is not null`
  return {
    bare: byIds.compile(),
    small: byIds.select(smallPayloads).compile(),
    whole: byIds.select(payloadColumns).compile(),
    earlier: earlier.compile(db),
  }
}

export type Frequent = ReturnType<typeof compileFrequent>
