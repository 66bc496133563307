import { createRequest, type FakeSite, unique } from "../support/index.ts"

/** Steady, ordinary use of a site, with the mishaps of any shift. */
export const soakLoad = (site: FakeSite) => {
  const { owner, fleet, rpc } = site
  const counts = { finished: 0, cancelled: 0, refused: 0, lists: 0, scrapes: 0, watchers: 0, watchedEvents: 0 }
  const dispatches = new Map<string, () => void>()
  const everyNth = <Reply>(nth: number, reply: Reply) => {
    let calls = 0
    return () => (++calls % nth === 0 ? reply : undefined)
  }
  const busy = everyNth(100, 429)
  owner.finished.always(everyNth(100, new Error("The books are locked")))
  fleet.dispatch.always(({ body }) => busy() ?? dispatches.get(String(body.bizId))?.())

  const settled = async (taskId: string, call: Promise<{ task }>, status: string) => {
    const reply = await call.catch((error) => {
      if (!error.reason?.startsWith("CALLBACK_")) throw error
      counts.refused++
    })
    if (reply?.task.status !== `TASK_STATUS_${status}`)
      await site.reaches(taskId, status, { intervalMs: 500, timeoutMs: 300_000 })
    fleet.orders.delete(taskId)
  }

  const lifecycle = async (serial: number) => {
    const request = createRequest({ requestId: unique("R"), requestPayload: { lot: unique("批次") } })
    const dispatched = new Promise<void>((resolve) => dispatches.set(request.bizId, resolve))
    const isJson = serial % 2 === 0
    const { task } = await (isJson ? site.call("CreateTask", request) : rpc.createTask(request))
    await dispatched
    dispatches.delete(request.bizId)
    const report = (type: string) =>
      isJson
        ? site.feedback(task, type)
        : rpc.reportFeedback({ taskId: task.id, externalEventId: unique("e"), type: `FEEDBACK_TYPE_${type}` })
    await report("EXECUTING")
    if (serial % 19 === 0) {
      await settled(task.id, rpc.cancelTask({ taskId: task.id, reason: "The order was changed" }), "CANCELLED")
      counts.cancelled++
      return
    }
    if (serial % 47 === 0) await report("FAILED")
    if (serial % 53 === 0) await site.call("CreateTask", { ...request, priority: 2 }).catch(() => counts.refused++)
    await settled(task.id, report("FINISHED"), "FINISHED")
    counts.finished++
  }

  /** Leaves in mid-stream. */
  const watch = async (isJson: boolean, wanted: number) => {
    const leaving = new AbortController()
    const stream = isJson ? (await site.post("WatchTasks", {}, { signal: leaving.signal })).body : rpc.watchTasks()
    let seen = 0
    for await (const item of stream)
      if ((seen += isJson ? item.filter((byte) => byte === 10).length : 1) >= wanted) break
    leaving.abort()
    counts.watchers++
    counts.watchedEvents += seen
  }

  /** What people and monitors do in one second. */
  const look = async (second: number) => {
    // The fakes keep every request.
    for (const kept of [owner.callbacks, fleet.requests]) kept.length = 0
    for (const script of [owner.finished, owner.cancelled, fleet.dispatch, fleet.ask, fleet.cancel])
      script.requests.length = 0
    await rpc.listTasks({ filter: second % 2 === 0 ? { statuses: ["TASK_STATUS_FINISHED"] } : { search: unique("P") } })
    await site.call("GetOverview")
    counts.lists++
    if (second % 5 === 0 && (await (await fetch(`${site.url}/metrics`)).text())) counts.scrapes++
    if (second % 3 === 0) await watch(second % 2 === 0, 1000)
  }

  return { counts, lifecycle, look }
}
