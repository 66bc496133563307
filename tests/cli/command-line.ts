import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { eventually } from "../support/index.ts"

export const main = join(import.meta.dir, "../../services/task/src/main.ts")

export interface RunOptions {
  readonly cwd?: string
  readonly env?: Record<string, string>
  readonly stdin?: string
}

/** Without the developer's own NL_TASK_* variables, which would send a test's commands to a real site. */
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("NL_TASK_")))

/** A running program, whose output so far is in `seen`. */
export const spawn = (command: Array<string>, { cwd, env, stdin }: RunOptions = {}) => {
  const child = Bun.spawn(command, {
    cwd,
    env: { ...inherited, ...env },
    stdin: stdin === undefined ? "ignore" : Buffer.from(stdin),
    stderr: "pipe",
  })
  const seen = { stdout: "", stderr: "" }
  const read = async (name: keyof typeof seen) => {
    for await (const text of child[name].pipeThrough(new TextDecoderStream())) seen[name] += text
  }
  const jsonLines = () => seen.stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []))
  const ended = Promise.all([child.exited, read("stdout"), read("stderr")]).then(([code]) => ({
    ...seen,
    code,
    jsonLines,
  }))
  const stop = (signal: NodeJS.Signals = "SIGTERM") => (child.kill(signal), ended)
  return {
    seen,
    ended,
    stop,
    says: (words: string) =>
      eventually(() => {
        if (!(seen.stdout + seen.stderr).includes(words)) throw new Error(`No "${words}" in ${JSON.stringify(seen)}`)
      }),
    [Symbol.asyncDispose]: () => stop("SIGKILL"),
  }
}

export const start = (args: Array<string>, options?: RunOptions) => spawn([process.execPath, main, ...args], options)

export const run = (args: Array<string>, options?: RunOptions) => start(args, options).ended

/** Runs a command that must succeed, and gives its lines of JSON. */
export const runForJson = async (args: Array<string>, options?: RunOptions) => {
  const { code, stderr, jsonLines } = await run(args, options)
  if (code !== 0) throw new Error(`nl-task ${args.join(" ")} exited with ${code}: ${stderr}`)
  return jsonLines()
}

/** Writes a configuration that takes free ports, and gives its path. */
export const writeConfig = (folder: string, settings: object, name = "nl-task.yaml") => {
  const listen = { listen: "127.0.0.1:0" }
  const task = { "callback-type": "grpc", database: "sqlite:tasks.db", grpc: listen, http: listen, ...settings }
  writeFileSync(join(folder, name), JSON.stringify({ nl: { task } }))
  return join(folder, name)
}

/** The owner and the system of a fake site, as settings. */
export const peersOf = ({ owner, fleet }) => ({
  owners: { LMS: owner.settings },
  "external-systems": { ACS: fleet.settings },
})
