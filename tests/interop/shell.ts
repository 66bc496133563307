import { createInterface } from "node:readline"
import { Readable } from "node:stream"
import { repositoryRoot, runToEnd, superviseUntilLine } from "@nl-task/servers"
import { Effect } from "effect"
import { promised, type TestScope } from "../support/index.ts"

export type Env = Record<string, string>

/** A first build downloads its plugins and libraries. */
export const buildTimeoutMs = 600_000

const optionsOf = (line: string, env: Env) => ({
  name: line,
  command: ["/bin/sh", "-c", `exec ${line}`],
  cwd: repositoryRoot,
  env,
})

/** Runs each line to its end, at a low priority. */
export const build = async (lines: ReadonlyArray<string>, env: Env = {}) => {
  for (const line of lines) await Effect.runPromise(runToEnd(optionsOf(`nice ${line}`, env)))
}

/** Starts a server, and waits for the line in which it says that it is ready. */
export const serve = async (scope: TestScope, line: string, env: Env, ready: RegExp) =>
  promised(await scope.run(superviseUntilLine(optionsOf(line, env), (said) => ready.test(said))))

/** Starts a program that is talked to in lines. */
export const converse = async (scope: TestScope, line: string, env: Env) => {
  const { command, cwd } = optionsOf(line, env)
  const child = Bun.spawn(command, { cwd, env: { ...process.env, ...env }, stdin: "pipe", stderr: "inherit" })
  await scope.use(child)
  const lines = createInterface({ input: Readable.from(child.stdout) })[Symbol.asyncIterator]()
  return {
    say: async (text: string) => {
      await child.stdin.write(`${text}\n`)
      await child.stdin.flush()
    },
    hear: async (): Promise<string> => (await lines.next()).value ?? `It ended with code ${await child.exited}`,
  }
}
