import { Effect, Scope } from "effect"
import { startProgram } from "./program.ts"

const mode = process.argv[2]
const annotations = { pid: process.pid }

if (mode === "fail") {
  await Bun.write(Bun.stderr, Array.from({ length: 1000 }, (_, index) => `line ${index}\n`).join(""))
  process.exit(3)
}
if (mode === "parent") {
  const child = await Effect.runPromise(Scope.provide(startProgram({ main: import.meta.path }), Scope.makeUnsafe()))
  await Effect.runPromise(child.freeze)
  annotations.child = child.pid()
}

process.on("SIGTERM", () => process.exit(0))
setInterval(() => {}, 1000)
console.log(JSON.stringify({ message: "ready", annotations }))
