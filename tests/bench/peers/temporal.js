import { fileURLToPath } from "node:url"
import { Client } from "@temporalio/client"
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker"
import { callBack, dispatch, serve } from "./http.js"

const taskQueue = "moves"

Runtime.install({ logger: new DefaultLogger("ERROR") })
const connection = await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS })
const worker = await Worker.create({
  connection,
  taskQueue,
  workflowsPath: fileURLToPath(new URL("temporal-workflow.js", import.meta.url)),
  activities: { callBack, dispatch },
  maxCachedWorkflows: 2000,
  maxConcurrentWorkflowTaskExecutions: 1000,
  maxConcurrentLocalActivityExecutions: 1000,
})
const running = worker.run()
const { workflow } = new Client({ connection })

serve({
  "/tasks": async (task) => {
    await workflow.start("move", {
      taskQueue,
      workflowId: task.requestId,
      workflowIdReusePolicy: "REJECT_DUPLICATE",
      requestEagerStart: true,
      // With the default of 10 s, a task that waits behind 511 others is run again, and calls the stub twice.
      workflowTaskTimeout: "1 minute",
      args: [task],
    })
  },
  "/feedback": async ({ id, ...feedback }) => {
    const handle = workflow.getHandle(id)
    await handle.signal("feedback", feedback)
    await handle.result()
  },
})
await running
