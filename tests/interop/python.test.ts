import { beforeAll } from "bun:test"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { cacheFolder } from "@nl-task/servers"
import { describeWith, freePort, suiteScope, temporaryFolder } from "../support/index.ts"
import { commands } from "./commands.ts"
import { movesSuite } from "./moves-suite.ts"
import { inboxSuite, overGrpc, ownerSuite } from "./owner-suite.ts"
import { build, buildTimeoutMs, serve } from "./shell.ts"
import { type Example, openBooks, startSite, tokens } from "./site.ts"

const venv = join(cacheFolder, "python")
const activated = { PATH: `${venv}/bin:${process.env.PATH}`, PYTHONUTF8: "1" }

describeWith(["python3"], "Python", () => {
  const scope = suiteScope()
  const example = {} as Example
  let target: string

  beforeAll(async () => {
    if (!existsSync(join(venv, "bin/pip"))) await build(['python3 -m venv "$VENV"'], { VENV: venv })
    await build(commands.python.build, activated)
    const file = join((await scope.use(temporaryFolder())).path, "lms.db")
    example.books = await openBooks(scope, `sqlite://${file}`)
    await example.books.createTables()
    target = `127.0.0.1:${await freePort()}`
    const env = { ...activated, DATABASE_FILE: file, NL_OWNER_LISTEN: target, NL_OWNER_TOKEN: tokens.callback }
    await serve(scope, commands.python.owner, env, /ready on/)
    example.site = await startSite(scope, { target })
  }, buildTimeoutMs)

  ownerSuite(example)
  inboxSuite(
    example,
    overGrpc(() => target),
  )
  movesSuite(example, commands.python.moves, activated)
})
