import { hash } from "node:crypto"
import { isLoopback } from "./address.ts"
import type { Call } from "./service.ts"

/** Tokens are compared by digest, so that the time a comparison takes says nothing about the token. */
export const tokenDigest = (token: string): string => hash("sha256", token, "base64")

export const bearerToken = (call: Call): string | undefined =>
  /^bearer +(\S+) *$/i.exec(call.header("authorization") ?? "")?.[1]

// A client sends the same Host again and again, and parsing it costs more than the rest of the check.
let lastLoopbackHost: string | undefined

/**
 * Whether a request may come from a web page that is not ours. A browser names the page's origin on every
 * cross-origin POST. A page whose own name was pointed at 127.0.0.1 shows that name as Host, which matters
 * only when no token guards the server.
 */
export const isForeignPage = (
  request: Pick<Request, "headers">,
  { guarded }: { readonly guarded: boolean },
): boolean => {
  if (guarded) return false
  const host = request.headers.get("host") ?? ""
  const origin = request.headers.get("origin")
  if (origin !== null && URL.parse(origin)?.host !== host) return true
  if (host === lastLoopbackHost) return false
  if (!isLoopback(URL.parse(`http://${host}`)?.hostname.replace(/^\[|\]$/g, "") ?? "")) return true
  lastLoopbackHost = host
  return false
}
