import { useDocumentVisibility } from "@mantine/hooks"
import { useQueryClient } from "@tanstack/react-query"
import { useEffect } from "react"
import { watchTasks } from "./gateway.ts"
import { refresh } from "./queries.ts"

const shortestRoundMs = 1000
/** Ages and the health of peers change without an event. */
const longestRoundMs = 5000

/**
 * Subscribes, then reads, then waits for the next message and hangs up. In that order no change is missed, and the
 * service never streams its whole traffic to a browser. If the stream fails, the reads say what is wrong.
 */
const round = async (read: () => Promise<void>, stopped: AbortSignal) => {
  const pace = new Promise((resolve) => setTimeout(resolve, shortestRoundMs))
  const hangUp = new AbortController()
  const messages = watchTasks(AbortSignal.any([stopped, hangUp.signal, AbortSignal.timeout(longestRoundMs)]))
  const nextMessage = () => messages.next().catch(() => {})
  await nextMessage()
  if (stopped.aborted) return
  await Promise.all([read(), nextMessage().then(() => hangUp.abort()), pace])
}

/** Keeps the screen current while it is visible. */
export const useLiveUpdates = (enabled: boolean): void => {
  const client = useQueryClient()
  const isVisible = useDocumentVisibility() === "visible"
  useEffect(() => {
    if (!enabled || !isVisible) return
    const stop = new AbortController()
    const follow = async () => {
      while (!stop.signal.aborted) await round(() => refresh(client), stop.signal)
    }
    void follow()
    return () => stop.abort()
  }, [client, enabled, isVisible])
}
