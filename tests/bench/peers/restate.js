import { createServer } from "node:http2"
import { createEndpointHandler, service } from "@restatedev/restate-sdk"
import { callBack, dispatch, PORT } from "./http.js"

const tasks = service({
  name: "Task",
  handlers: {
    run: async (context, task) => {
      const feedback = context.awakeable()
      await context.run("dispatch", () => dispatch(feedback.id, task))
      await feedback.promise
      await context.run("callback", () => callBack(task))
      return "FINISHED"
    },
  },
})

createServer({ maxSessionMemory: 1000 }, createEndpointHandler({ services: [tasks] })).listen(PORT, "127.0.0.1", () =>
  console.log("ready"),
)
