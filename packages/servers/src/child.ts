import { createInterface } from "node:readline"
import { Readable } from "node:stream"
import { Effect } from "effect"
import { StartFailed } from "./errors.ts"

export interface ChildOptions {
  /** What messages call it. */
  readonly name: string
  readonly command: ReadonlyArray<string>
  readonly cwd?: string | undefined
  /** Added to this process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
  readonly user?: { readonly uid: number; readonly gid: number } | undefined
  /** Hears each line of its standard output and error. */
  readonly onLine?: ((line: string) => void) | undefined
}

export interface Child {
  readonly pid: number
  /** Its exit code (128 + the number of a fatal signal), once all its output is read. */
  readonly exited: Effect.Effect<number>
  isRunning(): boolean
  signal(signal: NodeJS.Signals): void
  /** Signals its children too: PostgreSQL serves each connection from one, outside its process group. */
  signalFamily(signal: NodeJS.Signals): void
  /** Its last lines of output. */
  tail(): string
}

const tailLines = 200
const tailLineLength = 2000

// The shell leaves a watcher in the new process group, and becomes the program. The watcher reads a pipe that only
// we hold. However we end, SIGKILL included, the kernel closes it, and the watcher kills the program and its children.
const tether = `exec 3<&0 </dev/null
( (read -r _ <&3; kill -KILL $(pgrep -P $$) 0) >/dev/null 2>&1 & )
exec "$@" 3<&-`

/** Starts a process that cannot outlive this one. */
export const spawnChild = (options: ChildOptions): Child => {
  const child = Bun.spawn(["/bin/sh", "-c", tether, options.name, ...options.command], {
    cwd: options.cwd ?? process.cwd(),
    env: { ...process.env, ...options.env },
    stdio: ["pipe", "pipe", "pipe"],
    detached: true,
    ...options.user,
  })
  const lines: Array<string> = []
  const read = async (stream: ReadableStream<Uint8Array>) => {
    for await (const line of createInterface({ input: Readable.from(stream) })) {
      if (lines.push(line.slice(0, tailLineLength)) > tailLines) lines.shift()
      options.onLine?.(line)
    }
  }
  const released = child.exited.then(() => child.stdin.end())
  const exited = Promise.allSettled([released, read(child.stdout), read(child.stderr)]).then(() => child.exited)
  const isRunning = () => child.exitCode === null && child.signalCode === null

  return {
    pid: child.pid,
    exited: Effect.promise(() => exited),
    isRunning,
    signal: (signal) => child.kill(signal),
    signalFamily: (signal) => {
      if (!isRunning()) return
      // The parent is stopped first, so that it neither forks nor reaps while its children are listed.
      child.kill("SIGSTOP")
      Bun.spawnSync(["/bin/sh", "-c", `kill -${signal.slice(3)} $(pgrep -P ${child.pid}) ${child.pid}`])
    },
    tail: () => lines.join("\n"),
  }
}

export const failureOf = (name: string, child: Child, what: string): StartFailed =>
  new StartFailed({ message: `${name} ${what}. Its last output:\n${child.tail()}` })

export const killChild = (child: Child): Effect.Effect<number> =>
  Effect.suspend(() => {
    child.signalFamily("SIGKILL")
    return child.exited
  })

/** Runs a command to its end, and gives its last lines of output. */
export const runToEnd = (options: ChildOptions): Effect.Effect<string, StartFailed> =>
  Effect.acquireUseRelease(
    Effect.sync(() => spawnChild(options)),
    (child) =>
      Effect.flatMap(child.exited, (code) =>
        code === 0 ? Effect.succeed(child.tail()) : failureOf(options.name, child, `failed with code ${code}`),
      ),
    killChild,
  )
