// HTTP for the workers, on the quickest that each runtime has: Node's fetch costs several times its own client.
import { Agent, createServer, request } from "node:http"
import { json } from "node:stream/consumers"

export const { DATABASE_URL, FLEET_URL, OWNER_URL, PORT } = process.env

const headers = { "content-type": "application/json" }
const agent = new Agent({ keepAlive: true, maxFreeSockets: 1024 })

const postOnBun = async (url, body) => {
  const response = await fetch(url, { method: "POST", headers, body, proxy: false })
  await response.text()
  return response.status
}

const postOnNode = (url, body) =>
  new Promise((resolve, reject) => {
    request(url, { method: "POST", headers, agent }, (reply) => resolve(reply.resume().statusCode))
      .on("error", reject)
      .end(body)
  })

const post = async (url, message) => {
  const status = await (process.versions.bun ? postOnBun : postOnNode)(url, JSON.stringify(message))
  if (status !== 200) throw new Error(`${url}: HTTP ${status}`)
}

/** Feedback is to come under `id`. As in nl-task, the payload goes to the owner and not to the fleet. */
export const dispatch = (id, task) => post(`${FLEET_URL}/tasks`, { ...task, requestPayload: undefined, id })
export const callBack = (task) => post(OWNER_URL, { ...task, eventType: "FINISH" })

/** Serves async functions of JSON by path. */
export const serve = (routes) => {
  const answer = async (path, body) => JSON.stringify((await routes[path](await body)) ?? {})
  if (process.versions.bun) {
    const fetch = async (call) => new Response(await answer(new URL(call.url).pathname, call.json()), { headers })
    Bun.serve({ hostname: "127.0.0.1", port: PORT, idleTimeout: 0, fetch })
    console.log("ready")
  } else {
    createServer({ keepAliveTimeout: 0 }, async (call, reply) => reply.end(await answer(call.url, json(call)))).listen(
      { host: "127.0.0.1", port: PORT, backlog: 4096 },
      () => console.log("ready"),
    )
  }
}
