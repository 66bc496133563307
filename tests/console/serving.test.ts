import { beforeAll, expect, test } from "bun:test"
import { BundleError, makeConsole } from "@nl-task/console"
import { Effect } from "effect"
import { TestClock } from "effect/testing"
import { startFakeSite, suiteScope } from "../support/index.ts"

const scope = suiteScope()
let site
beforeAll(async () => {
  site = await scope.use(startFakeSite())
})

test("the page has a strict policy, with a new nonce each time, and is never cached", async () => {
  const [first, second] = await Promise.all([fetch(site.url), fetch(site.url)])
  const policy = first.headers.get("content-security-policy")
  expect(policy.split("; ")).toEqual(
    expect.arrayContaining(["default-src 'none'", "script-src 'self'", "connect-src 'self'", "frame-ancestors 'none'"]),
  )
  expect(policy).not.toContain("unsafe")
  expect(policy).not.toBe(second.headers.get("content-security-policy"))
  expect(first.headers.toJSON()).toMatchObject({ "x-content-type-options": "nosniff", "cache-control": "no-store" })
})

test("its files are cached for good, and compressed only for a client that takes it", async () => {
  const html = await (await fetch(site.url)).text()
  const paths = html.match(/\/assets\/[^"]+/g)
  expect(paths).toHaveLength(2)
  for (const path of paths) {
    const get = (encoding) => fetch(site.url + path, { headers: { "accept-encoding": encoding } })
    const [zipped, plain] = [await get("gzip"), await get("identity")]
    expect(zipped.headers.toJSON()).toMatchObject({
      "content-encoding": "gzip",
      "content-type": expect.stringMatching(/^text\/(css|javascript)/),
      "cache-control": expect.stringContaining("immutable"),
      "x-content-type-options": "nosniff",
    })
    expect(plain.headers.get("content-encoding")).toBeNull()
    expect(await plain.text()).toBe(await zipped.text())
  }
})

test.each(["missing.js", "constructor", "..%2Fpackage.json"])("/assets/%s is not found", async (name) => {
  expect((await fetch(`${site.url}/assets/${name}`)).status).toBe(404)
})

test("bundling waits for the first request, is tried again after a failure, and is then kept", async () => {
  let loads = 0
  const load = Effect.suspend(() =>
    ++loads === 1 ? Effect.fail(new BundleError({ message: "A fault that this test wants" })) : Effect.succeed({}),
  )
  await Effect.gen(function* () {
    const serve = yield* makeConsole(load)
    const status = Effect.map(serve(new Request("http://localhost/"), "/"), (response) => response.status)
    expect(loads).toBe(0)
    expect([yield* status, yield* status, loads]).toEqual([503, 503, 1])
    yield* TestClock.adjust("1 minute")
    expect(yield* status).toBe(200)
    yield* TestClock.adjust("1 day")
    expect([yield* status, loads]).toEqual([200, 2])
  }).pipe(Effect.scoped, Effect.provide(TestClock.layer()), Effect.runPromise)
})
