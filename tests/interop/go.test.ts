import { beforeAll } from "bun:test"
import { describeWith, freePort, freshPostgres, suiteScope } from "../support/index.ts"
import { commands } from "./commands.ts"
import { movesSuite } from "./moves-suite.ts"
import { inboxSuite, overGrpc, ownerSuite } from "./owner-suite.ts"
import { build, buildTimeoutMs, serve } from "./shell.ts"
import { type Example, openBooks, startSite, tokens } from "./site.ts"

describeWith(["go", "postgres"], "Go", () => {
  const scope = suiteScope()
  const example = {} as Example
  let target: string

  beforeAll(async () => {
    await build(commands.go.build)
    const { url } = await scope.use(freshPostgres())
    example.books = await openBooks(scope, url)
    await example.books.createTables()
    target = `127.0.0.1:${await freePort()}`
    const env = { DATABASE_URL: url, NL_OWNER_LISTEN: target, NL_OWNER_TOKEN: tokens.callback }
    await serve(scope, commands.go.owner, env, /ready on/)
    example.site = await startSite(scope, { target })
  }, buildTimeoutMs)

  ownerSuite(example)
  inboxSuite(
    example,
    overGrpc(() => target),
  )
  movesSuite(example, commands.go.moves)
})
