import { Effect } from "effect"

/** Posts JSON, and gives the reply as text. */
export const post = async (url: string, body: unknown, headers?: Record<string, string>) => {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
    proxy: false,
  })
  const text = await response.text()
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status} ${text}`)
  return text
}

/** Answers every JSON request with success, and gives its URL. */
export const httpStub = <Body>(onCall: (body: Body, url: string) => void, port = 0) =>
  Effect.acquireRelease(
    Effect.sync(() =>
      Bun.serve({
        hostname: "127.0.0.1",
        port,
        idleTimeout: 0,
        fetch: async (request) => {
          onCall((await request.json()) as Body, request.url)
          return new Response('{"code":0}', { headers: { "content-type": "application/json" } })
        },
      }),
    ),
    (server) => Effect.sync(() => void server.stop(true)),
  ).pipe(Effect.map(({ url }) => url.origin))
