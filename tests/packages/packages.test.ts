import { beforeAll, describe, expect, test } from "bun:test"
import { cpSync, existsSync, linkSync, readFileSync, realpathSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { repositoryRoot as root, superviseUntilLine } from "@nl-task/servers"
import { sql } from "kysely"
import { version } from "../../package.json"
import { optionalDependencies } from "../../packages/pulsar/package.json"
import { openBooks } from "../channels/owner.ts"
import { sharedServers } from "../channels/site.ts"
import { type RunOptions, spawn, writeConfig } from "../cli/command-line.ts"
import * as support from "../support/index.ts"

const { describeWith, freePort, freshPostgres, startFakeSite, suiteScope, temporaryFolder, testScope } = support

/** A build or an install takes long on a busy machine, and the first one fills npm's cache. */
const patienceMs = 600_000

const suite = suiteScope()
const newFolder = async () => (await suite.use(temporaryFolder())).path

const succeed = async (command: Array<string>, options?: RunOptions) => {
  const { code, stdout, stderr } = await spawn(command, options).ended
  if (code !== 0) throw new Error(`${command.join(" ")} exited with ${code}:\n${stdout}${stderr}`)
  return stdout
}

/** A new project outside the checkout, with these packages. */
const install = async (...args: Array<string>) => {
  const cwd = await newFolder()
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module" }))
  await succeed(["npm", "install", "--no-audit", "--no-fund", ...args], {
    cwd,
    env: { npm_config_prefer_offline: "true" },
  })
  return cwd
}

const installedCli = async (from: string) => join(await install(from), "node_modules/.bin/nl-task")

/** A repository of the working tree, so that what is tested need not be committed. */
const gitUrl = async () => {
  const repository = await newFolder()
  const git = (...args: Array<string>) =>
    succeed(["git", `--git-dir=${repository}`, "--work-tree=.", ...args], { cwd: root })
  await succeed(["git", "init", "--bare", repository])
  await git("add", ".")
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "--message=Test")
  return `git+file://${repository}`
}

/** A working folder with files that Bun would obey, and that would stop any of our programs. */
const strayFolder = async () => {
  const folder = await newFolder()
  writeFileSync(join(folder, ".env"), "NL_TASK_CALLBACK_TYPE=smoke\n")
  writeFileSync(join(folder, "bunfig.toml"), 'preload = ["./stray.js"]\n')
  writeFileSync(join(folder, "stray.js"), "process.exit(99)\n")
  return folder
}

let dist: string
const tarball = (name: string) => join(dist, `${name}-${version}.tgz`)

beforeAll(async () => {
  dist = await newFolder()
  await succeed([process.execPath, join(root, "packages/release/src/main.ts"), dist])
}, patienceMs)

const forms = [
  { name: "the executable", needs: [], obtain: async () => join(dist, "nl-task") },
  { name: "the CLI from its tarball", needs: ["npm"], obtain: () => installedCli(tarball("nl-task")) },
  { name: "the CLI from a git URL", needs: ["npm", "git"], obtain: async () => installedCli(await gitUrl()) },
]

for (const { name, needs, obtain } of forms) {
  describeWith(needs, name, () => {
    let nlTask: string
    beforeAll(async () => void (nlTask = await obtain()), patienceMs)

    test("runs the demo, whatever .env and bunfig.toml are in the working folder", async () => {
      expect(await succeed([nlTask, "demo"], { cwd: await strayFolder() })).toContain("The books are right")
    })

    test("tells the version of the release", async () => {
      expect(await succeed([nlTask, "--version"])).toContain(version)
      expect(await succeed([nlTask, "demo", "--version"])).toContain(version)
    })

    test("comes with the licences of what the service and the console bundle", () => {
      const notices = readFileSync(join(dirname(realpathSync(nlTask)), "THIRD-PARTY-NOTICES.txt"), "utf8")
      for (const bundled of ["effect", "@grpc/grpc-js", "react", "@fontsource-variable/inter"]) {
        expect(notices).toContain(`=\n${bundled} `)
        expect(notices).toContain(readFileSync(join(root, "node_modules", bundled, "LICENSE"), "utf8").trim())
      }
    })

    test("serves the console, and stops cleanly", async () => {
      const [cwd, listen] = [await newFolder(), `127.0.0.1:${await freePort()}`]
      const peers = {
        owners: { LMS: { target: listen } },
        "external-systems": { ACS: { driver: "http", url: `http://${listen}` } },
      }
      writeConfig(cwd, { ...peers, http: { listen } })
      await using service = spawn([nlTask, "serve"], { cwd })
      await service.says('"ready"')
      const [, script] = /<script type="module" src="\.(.*?)"/.exec(await (await fetch(`http://${listen}/`)).text())
      expect(await (await fetch(`http://${listen}${script}`)).text()).toContain("GetOverview")
      expect((await service.stop()).code).toBe(0)
    })
  })
}

describeWith(["npm", "pulsar", "redis"], "the executable on mq", () => {
  test(
    "runs the demo with the addon beside it",
    async () => {
      const { pulsar, redis } = await sharedServers()
      // Without its install script, which would download the addon that the checkout already has.
      const folder = await install("--ignore-scripts", `pulsar-client@${optionalDependencies["pulsar-client"]}`)
      const addon = "node_modules/pulsar-client/lib/binding/pulsar.node"
      cpSync(join(root, addon), join(folder, addon))
      linkSync(join(dist, "nl-task"), join(folder, "nl-task"))
      const options = { cwd: await newFolder(), env: { NL_TEST_PULSAR_URL: pulsar, NL_TEST_REDIS_URL: redis } }
      const demo = ["demo", "--callback-type=mq"]
      expect(await succeed([join(folder, "nl-task"), ...demo], options)).toMatch(/published.*The books are right/s)

      // An addon in the working folder is not loaded.
      await expect(succeed([join(dist, "nl-task"), ...demo], { ...options, cwd: folder })).rejects.toThrow(
        join(dist, "node_modules/pulsar-client"),
      )
    },
    patienceMs,
  )
})

describeWith(["npm", "node", "postgres"], "a project with the contracts and execute tarballs", () => {
  let cwd: string
  beforeAll(async () => {
    const others = ["pg@8.23.1", "@types/pg@8.23.1"]
    cwd = await install(tarball("nl-task-execute"), tarball("nl-task-contracts"), ...others)
    cpSync(join(root, "packages/execute/examples/owner.ts"), join(cwd, "owner.ts"))
    cpSync(join(import.meta.dir, "typed.fixture.ts"), join(cwd, "typed.ts"))
    const flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"]
    await succeed([join(root, "node_modules/.bin/tsc"), ...flags, "owner.ts", "typed.ts"], { cwd })
  }, patienceMs)

  test.each([
    ["contracts/proto/nl/task/v1/task.proto", "proto/nl/task/v1/task.proto"],
    ["execute/sql/inbox.postgres.sql", "packages/execute/sql/inbox.postgres.sql"],
  ])("has %s", (file, source) => {
    expect(readFileSync(Bun.resolveSync(`@nl-task/${file}`, cwd))).toEqual(readFileSync(join(root, source)))
  })

  test("is spared pulsar-client", () => expect(existsSync(join(cwd, "node_modules/pulsar-client"))).toBe(false))

  describe.each(["bun", "node"])("on %s", (runtime) => {
    test("encodes a message", async () => {
      expect(await succeed([runtime, "typed.js"], { cwd })).toBe("托盘\n")
    })

    test("is an owner that books a finish", async () => {
      await using scope = testScope()
      const env = { DATABASE_URL: (await scope.use(freshPostgres())).url, LISTEN: `127.0.0.1:${await freePort()}` }
      const { db } = await scope.use(openBooks(env.DATABASE_URL))
      await sql`create table inbound as select '1' as id, 'OPEN' as status, '' as point`.execute(db)
      const owner = { name: "LMS", command: [runtime, "owner.js"], cwd, env }
      await scope.run(superviseUntilLine(owner, (line) => line.includes("listens")))
      const site = await scope.use(startFakeSite({ owners: { LMS: { target: env.LISTEN } } }))
      await site.feedback(
        await site.reaches(await site.create({ bizId: "1", endPointCode: "A" }), "ISSUED"),
        "FINISHED",
      )
      expect(await db.selectFrom("inbound").selectAll().execute()).toEqual([{ id: "1", status: "STORED", point: "A" }])
    })
  })
})
