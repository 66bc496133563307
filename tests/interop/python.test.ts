import { beforeAll } from "bun:test"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { cacheFolder } from "@nl-task/servers"
import { describeWith, temporaryFolder } from "../support/index.ts"
import { commands } from "./commands.ts"
import { grpcExampleSuite } from "./grpc-example.ts"
import { build, buildTimeoutMs } from "./shell.ts"

const venv = join(cacheFolder, "python")

describeWith(["python3"], "Python", () => {
  beforeAll(async () => {
    if (!existsSync(join(venv, "bin/pip"))) await build(['python3 -m venv "$VENV"'], { VENV: venv })
  }, buildTimeoutMs)

  grpcExampleSuite({
    commands: commands.python,
    env: { PATH: `${venv}/bin:${process.env.PATH}`, PYTHONUTF8: "1" },
    database: async (scope) => {
      const file = join((await scope.use(temporaryFolder())).path, "lms.db")
      return { url: `sqlite://${file}`, env: { DATABASE_FILE: file } }
    },
  })
})
