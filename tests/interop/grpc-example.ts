import { beforeAll } from "bun:test"
import { freePort, suiteScope, type TestScope } from "../support/index.ts"
import { movesSuite } from "./moves-suite.ts"
import { inboxSuite, overGrpc, ownerSuite } from "./owner-suite.ts"
import { build, buildTimeoutMs, type Env, serve } from "./shell.ts"
import { type Example, openBooks, startSite, tokens } from "./site.ts"

interface GrpcExample {
  readonly commands: { readonly build: ReadonlyArray<string>; readonly owner: string; readonly moves: string }
  readonly env?: Env
  /** Makes an empty database, and gives the variables that tell the owner of it. */
  readonly database: (scope: TestScope) => Promise<{ readonly url: string; readonly env: Env }>
}

/** Builds and tests an example whose owner serves the grpc channel alone. */
export const grpcExampleSuite = ({ commands, env = {}, database }: GrpcExample) => {
  const scope = suiteScope()
  const example = {} as Example
  let target: string

  beforeAll(async () => {
    await build(commands.build, env)
    const books = await database(scope)
    example.books = await openBooks(scope, books.url)
    await example.books.createTables()
    target = `127.0.0.1:${await freePort()}`
    const settings = { NL_OWNER_LISTEN: target, NL_OWNER_TOKEN: tokens.callback }
    await serve(scope, commands.owner, { ...env, ...books.env, ...settings }, /ready on/)
    example.site = await startSite(scope, { target })
  }, buildTimeoutMs)

  ownerSuite(example)
  inboxSuite(
    example,
    overGrpc(() => target),
  )
  movesSuite(example, commands.moves, env)
}
