import { Data, Effect } from "effect"
import { CliFailure } from "./failure.ts"
import { plain } from "./text.ts"

/** Whoever read stdout has gone, as `head` does. */
export class PipeClosed extends Data.TaggedError("PipeClosed") {}

// Each write hears of its own failure. Unheard, the event would end the process with a stack.
const heard = (stream: NodeJS.WriteStream) =>
  stream.listenerCount("error") > 0 ? stream : stream.on("error", () => {})

/** Progress is one line that is written over, so it is cleared before anything else is shown. */
const clearProgress = () => process.stderr.isTTY && heard(process.stderr).write("\r\u001b[K")

/** Writes to stdout, and waits for a slow reader. A command that only reads ends when the pipe closes. */
export const print = (lines: ReadonlyArray<string>): Effect.Effect<void, PipeClosed | CliFailure> =>
  Effect.callback((resume) => {
    if (lines.length === 0) return resume(Effect.void)
    clearProgress()
    heard(process.stdout).write(`${lines.join("\n")}\n`, (error?: NodeJS.ErrnoException | null) => {
      if (!error) resume(Effect.void)
      else if (error.code === "EPIPE" || error.code === "ERR_STREAM_DESTROYED") resume(Effect.fail(new PipeClosed()))
      else resume(Effect.fail(new CliFailure({ kind: "failed", message: `Cannot write the output: ${error.message}` })))
    })
  })

/** Prints what a command has changed. Its work goes on when the pipe closes, so that none is left half done. */
export const report = (lines: ReadonlyArray<string>) => Effect.catchTag(print(lines), "PipeClosed", () => Effect.void)

export const jsonLine = (value: unknown): string => plain(JSON.stringify(value))

/** Tells a person something on stderr, which leaves stdout to the result. */
export const note = (...lines: ReadonlyArray<string>): Effect.Effect<void> =>
  Effect.sync(() => {
    clearProgress()
    heard(process.stderr).write(lines.map((line) => `${plain(line)}\n`).join(""))
  })

const logEveryMs = 2000
let loggedAtMs = -Infinity

/** On a terminal, one line that changes. In a log, a line every few seconds. */
export const progress = (text: string): Effect.Effect<void> =>
  Effect.sync(() => {
    if (clearProgress()) return void process.stderr.write(plain(text))
    if (performance.now() - loggedAtMs < logEveryMs) return
    loggedAtMs = performance.now()
    heard(process.stderr).write(`${plain(text)}\n`)
  })
