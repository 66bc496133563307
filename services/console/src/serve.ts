import { Effect, Exit, Fiber, type Scope } from "effect"
import type { Asset, Assets, BundleError } from "./assets.ts"

const assetsPath = "/assets/"
const retryAfterFailure = "5 seconds"
const everyReply = { "x-content-type-options": "nosniff", "cross-origin-resource-policy": "same-origin" }

const icon = encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#3b5bdb"/>` +
    `<path d="m9 10 6 6-6 6m8-12 6 6-6 6" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>`,
)

/** The nonce is for the style elements that the UI library adds. Relative links let a proxy add a path prefix. */
const pageOf = (assets: Assets): Response => {
  const nonce = crypto.randomUUID()
  const tags = Object.keys(assets).map((name) =>
    name.endsWith(".css")
      ? `<link rel="stylesheet" href=".${assetsPath}${name}">`
      : `<script type="module" src=".${assetsPath}${name}"></script>`,
  )
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="style-nonce" nonce="${nonce}">
<title>nl-task</title>
<link rel="icon" href="data:image/svg+xml,${icon}">
${tags.join("\n")}
<div id="root"></div>
<noscript>The console needs JavaScript. 控制台需要启用 JavaScript。</noscript>
</html>`
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "connect-src 'self'",
    "img-src data:",
    "font-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ]
  return new Response(html, {
    headers: {
      ...everyReply,
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": policy.join("; "),
      "cache-control": "no-store",
    },
  })
}

const fileOf = (request: Request, { contentType, gzipBase64 }: Asset): Response => {
  const gzip = new Blob([Uint8Array.fromBase64(gzipBase64)])
  const headers = {
    ...everyReply,
    "content-type": contentType,
    "cache-control": "public, max-age=31536000, immutable",
    vary: "accept-encoding",
  }
  return request.headers.get("accept-encoding")?.includes("gzip")
    ? new Response(gzip, { headers: { ...headers, "content-encoding": "gzip" } })
    : new Response(gzip.stream().pipeThrough(new DecompressionStream("gzip")), { headers })
}

const plain = (status: number, text: string) =>
  new Response(text, { status, headers: { ...everyReply, "cache-control": "no-store" } })

/**
 * Answers `GET /` and `GET /assets/…`, and gives undefined for any other request. The assets are loaded on the first
 * request, so a service whose console nobody opens pays nothing for it.
 */
export const makeConsole = Effect.fnUntraced(function* (
  load: Effect.Effect<Assets, BundleError>,
): Effect.fn.Return<(request: Request, path: string) => Effect.Effect<Response> | undefined, never, Scope.Scope> {
  const scope = yield* Effect.scope
  // Forked, so that a browser which gives up does not end the load that others wait for.
  const loaded = yield* Effect.cachedWithTTL(
    Effect.tapError(load, ({ message }) => Effect.logError(message)),
    (exit) => (Exit.isSuccess(exit) ? Infinity : retryAfterFailure),
  ).pipe(Effect.map((cached) => Effect.flatMap(Effect.forkIn(cached, scope), Fiber.join)))

  return (request, path) => {
    const isOurs = path === "/" || path.startsWith(assetsPath)
    if (!isOurs || (request.method !== "GET" && request.method !== "HEAD")) return undefined
    return Effect.match(loaded, {
      onFailure: () => plain(503, "The console could not be bundled. The service's log says why."),
      onSuccess: (assets) => {
        if (path === "/") return pageOf(assets)
        const [, asset] = Object.entries(assets).find(([name]) => path === assetsPath + name) ?? []
        return asset ? fileOf(request, asset) : plain(404, "The console has no such file. Reload the page.")
      },
    })
  }
})
