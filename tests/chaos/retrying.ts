const mostTries = 5000
const pauseMs = 500

/** These say that the call itself is recorded. */
const isRecorded = ({ reason }) => reason === "CALLBACK_FAILED" || reason === "CALLBACK_PENDING"

/** What any gRPC or HTTP client repeats: no answer, UNAVAILABLE and RESOURCE_EXHAUSTED. Never INTERNAL. */
const isPassing = (error) => {
  if (error._tag === "RpcError") return ["UNAVAILABLE", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED"].includes(error.code)
  return error.status === undefined || error.status === 503 || error.status === 429
}

/** Calls each of these in turn, until one gives an answer that a repeat would not change. */
export const retrying = <Client>(clients: ReadonlyArray<Client>, signal: AbortSignal) => {
  const counts = { calls: 0, retries: 0 }
  const call = async <A>(send: (client: Client) => Promise<A>): Promise<A> => {
    const first = counts.calls++
    for (let tries = 0; ; tries++) {
      signal.throwIfAborted()
      try {
        return await send(clients[(first + tries) % clients.length])
      } catch (error) {
        if (!isPassing(error) || isRecorded(error) || tries === mostTries) throw error
      }
      counts.retries++
      if ((tries + 1) % clients.length === 0) await Bun.sleep(pauseMs)
    }
  }
  return { call, counts }
}

/** For a call whose refusal for one of these reasons is an answer like any other. */
export const unless =
  (...reasons: Array<string>) =>
  (error) => {
    if (!reasons.includes(error.reason) && !isRecorded(error)) throw error
    return undefined
  }

/** Two ways to call a replica, each as `send("GetTask", { taskId })`. */
export const sendersOf = async (replica, timeoutMs: number) => {
  const rpc = await replica.connect({ timeoutMs })
  return {
    grpc: (name, request) => rpc[name[0].toLowerCase() + name.slice(1)](request),
    json: (name, request) => replica.call(name, request, { signal: AbortSignal.timeout(timeoutMs) }),
  }
}
