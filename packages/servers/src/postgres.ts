import { chownSync, existsSync } from "node:fs"
import { join } from "node:path"
import { Effect, type Scope } from "effect"
import { runToEnd } from "./child.ts"
import { type MissingProgram, type StartError, StartFailed } from "./errors.ts"
import { temporaryFolder } from "./folders.ts"
import { findProgram, missingProgram } from "./installed.ts"
import { freePort } from "./ports.ts"
import { givenOr, type Server, superviseUntilLine } from "./server.ts"

export const postgresVariable = "NL_TEST_POSTGRES_URL"

const outputOf = (...command: Array<string>) => Bun.spawnSync(command).stdout.toString().trim()

/** The folder of PostgreSQL's programs, which Debian keeps off PATH. */
export const findPostgres: Effect.Effect<string, MissingProgram> = findProgram("pg_config").pipe(
  Effect.map((program) => outputOf(program, "--bindir")),
  Effect.filterOrFail((folder) => existsSync(join(folder, "initdb"))),
  Effect.mapError(() => missingProgram("initdb")),
)

/** PostgreSQL refuses to run as root. */
const unprivilegedUser = () =>
  process.getuid?.() === 0
    ? { uid: Number(outputOf("id", "-u", "nobody")), gid: Number(outputOf("id", "-g", "nobody")) }
    : undefined

/** A PostgreSQL server of the caller's own. `url` names its empty database "postgres". */
export const startPostgres: Effect.Effect<Server, StartError, Scope.Scope> = Effect.gen(function* () {
  const programs = yield* findPostgres
  const cwd = yield* temporaryFolder("postgres")
  const user = unprivilegedUser()
  if (user) chownSync(cwd, user.uid, user.gid)
  const options = { name: "PostgreSQL", cwd, user, env: { LC_ALL: "C" } }
  const initdb = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"]
  yield* runToEnd({ ...options, command: [join(programs, "initdb"), ...initdb] })

  const port = yield* freePort
  const flags = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", "", "-N", "300"]
  const controls = yield* superviseUntilLine(
    // SIGTERM would wait for every client to leave, and SIGKILL would leave shared memory behind.
    { ...options, command: [join(programs, "postgres"), ...flags], stopSignal: "SIGINT", end: "stop" },
    (line) => line.includes("ready to accept connections"),
  )
  return { ...controls, url: `postgres://postgres@127.0.0.1:${port}/postgres` }
})

/** NL_TEST_POSTGRES_URL, or a new server. */
export const postgresUrl = givenOr(postgresVariable, startPostgres)

const execute = (url: string, statement: string) =>
  Effect.tryPromise({
    try: async () => {
      await using sql = new Bun.SQL(url, { max: 1 })
      await sql.unsafe(statement)
    },
    catch: (error) => new StartFailed({ message: `PostgreSQL failed on "${statement}": ${String(error)}` }),
  })

/** The URL of an empty database on a server, dropped when the scope closes. */
export const freshDatabase = Effect.fnUntraced(function* (
  serverUrl: string,
): Effect.fn.Return<string, StartFailed, Scope.Scope> {
  const name = `nl_task_${crypto.randomUUID().replaceAll("-", "")}`
  yield* Effect.acquireRelease(execute(serverUrl, `create database ${name}`), () =>
    // The server may have been stopped or frozen on purpose.
    execute(serverUrl, `drop database ${name} with (force)`).pipe(Effect.timeout("5 seconds"), Effect.ignore),
  )
  const url = new URL(serverUrl)
  url.pathname = name
  return url.href
})
