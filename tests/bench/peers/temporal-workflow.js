import { defineSignal, proxyLocalActivities, setHandler, Trigger, workflowInfo } from "@temporalio/workflow"

const { callBack, dispatch } = proxyLocalActivities({ startToCloseTimeout: "1 minute" })

export const move = async (task) => {
  const feedback = new Trigger()
  setHandler(defineSignal("feedback"), feedback.resolve)
  await dispatch(workflowInfo().workflowId, task)
  await feedback
  await callBack(task)
  return "FINISHED"
}
