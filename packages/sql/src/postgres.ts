import { Pool, TypeOverrides, types } from "pg"

/** How long a statement may take before its connection is given up. It must outlast a wait for a lock. */
const queryTimeoutMs = 8000

export const openPostgres = (url: string, options: { readonly patient: boolean }): Pool => {
  // Every bigint that is stored here is below 2^53.
  const numbers = new TypeOverrides()
  numbers.setTypeParser(types.builtins.INT8, Number)
  const pool = new Pool({
    connectionString: url,
    types: numbers,
    max: 10,
    connectionTimeoutMillis: 3000,
    keepAlive: true,
    // In this mode a time-out destroys the connection, so that a link that hangs is never used again.
    pipeline: true,
    ...(!options.patient && { query_timeout: queryTimeoutMs }),
  })
  // A broken connection fails its queries and leaves the pool. Unheard, its error event would end the process.
  pool.on("error", () => {})
  pool.on("connect", (client) => client.on("error", () => {}))
  return pool
}
