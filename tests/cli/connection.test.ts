import { beforeAll, expect, test } from "bun:test"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describeWith, startFakeSite, suiteScope, temporaryFolder } from "../support/index.ts"
import { run, spawn } from "./command-line.ts"

const tokens = {
  wall: { role: "viewer", token: "viewer-0123456789" },
  night: { role: "operator", token: "operator-0123456789" },
}

describeWith(["openssl"], "a site with tokens and mutual TLS", () => {
  const scope = suiteScope()
  let site
  let cwd: string
  beforeAll(async () => {
    cwd = (await scope.use(temporaryFolder())).path
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=tasks.test
      -addext subjectAltName=DNS:tasks.test -keyout key.pem -out cert.pem`
    await spawn(["openssl", ...request.split(/\s+/)], { cwd }).ended
    const [cert, key] = ["cert.pem", "key.pem"].map((name) => readFileSync(join(cwd, name), "utf8"))
    site = await scope.use(startFakeSite({ tokens, grpc: { tls: { cert, key, "client-ca": cert } } }))
    writeFileSync(join(cwd, "token"), `\ufeff${tokens.night.token}\r\n`)
  })

  const identity = ["--tls-cert", "cert.pem", "--tls-key", "key.pem"]
  const cli = (args: Array<string>, env = {}) => run(args, { cwd, env: { NL_TASK_ADDRESS: site.grpc, ...env } })
  const tlsVariables = {
    NL_TASK_TLS_CA: "cert.pem",
    NL_TASK_TLS_CERT: "cert.pem",
    NL_TASK_TLS_KEY: "key.pem",
    NL_TASK_TLS_SERVER_NAME: "tasks.test",
  }

  test.concurrent("flags", async () => {
    const flags = ["--token-file", "token", "--tls-ca", "cert.pem", "--tls-server-name", "tasks.test", ...identity]
    const { jsonLines } = await cli(["overview", "--json", ...flags], { NL_TASK_TOKEN: tokens.wall.token })
    expect(jsonLines()).toMatchObject([{ caller: "night" }])
  })

  test.concurrent("variables", async () => {
    const env = { ...tlsVariables, NL_TASK_TOKEN_FILE: "token", NL_TASK_ACTOR: "小王" }
    const { jsonLines } = await cli(["pause", "--system", "ACS", "--reason", "x", "--json"], env)
    expect(jsonLines()).toMatchObject([{ pauses: [{ actor: "小王 (night)", scope: { externalSystem: "ACS" } }] }])
  })

  test.concurrent("--config gives the address, an operator's token and the certificate, over a leftover variable", async () => {
    const args = ["overview", "--json", "--config", site.configFile, ...identity]
    expect((await cli(args, { NL_TASK_ADDRESS: site.http })).jsonLines()).toMatchObject([{ caller: "night" }])
  })

  test.concurrent.each([
    [5, "", "Give a token with NL_TASK_TOKEN"],
    [5, "hunter2-0123456789", "The token is not known"],
    [5, tokens.wall.token, "this needs operator"],
    [2, "hunter2 密码", "one word of ASCII"],
  ])("exit code %d for the token %j, which is not echoed", async (expected, token, words) => {
    const { code, stderr } = await cli(["pause", "--reason", "x"], { ...tlsVariables, NL_TASK_TOKEN: token })
    expect([code, stderr]).toEqual([expected, expect.stringContaining(words)])
    expect(stderr).not.toMatch(/hunter2|0123456789/)
  })

  test.concurrent("without TLS there is no answer, and advice", async () => {
    const { code, stderr } = await cli(["watch"])
    expect([code, stderr]).toEqual([4, expect.stringContaining(`No answer from nl-task at ${site.grpc}`)])
    expect(stderr).toContain("--tls flags")
  })

  test.concurrent("a key that is no key is named as such", async () => {
    const { code, stderr } = await cli(["list"], { ...tlsVariables, NL_TASK_TLS_KEY: "token" })
    expect([code, stderr]).toEqual([2, expect.stringContaining("The --tls files cannot be used")])
  })
})
