import { DBOS } from "@dbos-inc/dbos-sdk"
import { callBack, DATABASE_URL, dispatch, serve } from "./http.js"

const move = DBOS.registerWorkflow(
  async (task) => {
    await DBOS.runStep(() => dispatch(task.requestId, task), { name: "dispatch" })
    await DBOS.recv("feedback", 600)
    await DBOS.runStep(() => callBack(task), { name: "callback" })
    return "FINISHED"
  },
  { name: "move" },
)

DBOS.setConfig({
  name: "bench",
  systemDatabaseUrl: DATABASE_URL,
  systemDatabasePoolSize: 10,
  enableOTLP: false,
  tracingEnabled: false,
  logLevel: "error",
})
await DBOS.launch()

/** The handle of a workflow that runs here gives its result without polling. */
const handles = new Map()

serve({
  "/tasks": async (task) => {
    const handle = DBOS.startWorkflow(move, { workflowID: task.requestId })(task)
    handles.set(task.requestId, handle)
    await handle
  },
  "/feedback": async ({ id, ...feedback }) => {
    await DBOS.send(id, feedback, "feedback")
    await (await handles.get(id)).getResult()
    handles.delete(id)
  },
})
