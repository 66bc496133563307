import { Data, Effect, Schema } from "effect"

/** The demo cannot go on, or its books are wrong. */
export class DemoError extends Data.TaggedError("DemoError")<{ readonly message: string }> {}

/** Calls the JSON API of an owner or of the simulator. */
export const jsonApi = (address: string) => {
  const send = (method: string, path: string, body?: object) =>
    Effect.tryPromise({
      try: async (signal): Promise<unknown> => {
        const reply = await fetch(`http://${address}${path}`, { method, signal, body: JSON.stringify(body) })
        if (!reply.ok) throw new Error(await reply.text())
        return reply.json()
      },
      catch: (error) => new DemoError({ message: `${method} ${path} on ${address}: ${String(error)}` }),
    })
  const read = <A>(path: string, schema: Schema.Decoder<A>) =>
    Effect.flatMap(send("GET", path), (json) => Effect.orDie(Schema.decodeUnknownEffect(schema)(json)))
  return { send, read }
}
