// With the argument "batched", the writes that arrive during one commit share the next.
import { readFileSync } from "node:fs"
import { Logger, run } from "graphile-worker"
import pg from "pg"
import { callBack, DATABASE_URL, dispatch, serve } from "./http.js"

const isBatched = process.argv.includes("batched")
const pool = new pg.Pool({ connectionString: DATABASE_URL, max: 10 })
pool.on("error", console.error).on("connect", (client) => client.on("error", console.error))

const steps = ["create_tasks", "mark_issued", "take_feedback", "mark_finished"]
const parameterOf = (step, values) => (step === "create_tasks" ? JSON.stringify(values) : values)

const writeAlone = (step, value) =>
  pool.query({ name: step, text: `select ${step}($1)`, values: [parameterOf(step, [value])] })

const everyStep = `select ${steps.map((step, index) => `${step}($${index + 1})`).join(", ")}`
let next
let committed = Promise.resolve()

const writeTogether = (step, value) => {
  if (!next) {
    const batch = (next = { values: {} })
    committed = batch.committed = committed.then(async () => {
      await new Promise(setImmediate)
      next = undefined
      const values = steps.map((name) => (batch.values[name] ? parameterOf(name, batch.values[name]) : null))
      await pool.query({ name: "batch", text: everyStep, values })
    })
  }
  ;(next.values[step] ??= []).push(value)
  return next.committed
}

const write = isBatched ? writeTogether : writeAlone

/** Feedback is answered once its task is final, as nl-task answers it. */
const waiting = new Map()

await run({
  pgPool: pool,
  noHandleSignals: true,
  logger: new Logger(() => (level, message) => level === "error" && console.error(message)),
  preset: {
    worker: {
      // A batched job waits for a commit and holds no connection, so many more can run.
      concurrentJobs: isBatched ? 256 : 24,
      localQueue: { size: 500 },
      completeJobBatchDelay: 50,
      failJobBatchDelay: 0,
    },
  },
  taskList: {
    dispatch: async ({ id, task }) => {
      await dispatch(id, task)
      await write("mark_issued", id)
    },
    callback: async ({ id, task }) => {
      await callBack(task)
      await write("mark_finished", id)
      waiting.get(id)?.()
    },
  },
})
await pool.query(readFileSync(new URL("graphile.sql", import.meta.url), "utf8"))

serve({
  "/tasks": (task) => write("create_tasks", task).then(() => ({})),
  "/feedback": async ({ id }) => {
    await Promise.all([new Promise((resolve) => waiting.set(id, resolve)), write("take_feedback", id)])
    waiting.delete(id)
  },
})
