import { expect } from "bun:test"
import { limits } from "@nl-task/contracts"
import { closable, createRequest, type NlTaskOptions, startFakeSite } from "../support/index.ts"
import { memoryMiB } from "./memory.ts"

/** What docs/limits.md promises. A service at rest takes about 100 MiB. */
export const capMiB = 768

/** A site that fails its test, when it is closed, if the service has ever held more than the cap. Linux alone can tell. */
export const startCappedSite = (settings = {}, options: NlTaskOptions = {}) =>
  closable(async (scope) => {
    const site = await scope.use(startFakeSite(settings, options))
    await scope.use({
      [Symbol.asyncDispose]: async () => {
        const peakMiB = process.platform === "linux" ? memoryMiB(site.pid(), "VmHWM") : 0
        await site.kill()
        expect(peakMiB).toBeLessThan(capMiB)
      },
    })
    return { ...site }
  })

export const largestPayload = (letter = "x") => ({ text: letter.repeat(limits.payloadBytes - '{"text":""}'.length) })

export const largestRequest = (overrides = {}) =>
  createRequest({ requestPayload: largestPayload("r"), dispatchPayload: largestPayload("d"), ...overrides })

/** As many of the largest tasks as fit into a message. */
export const largestBatch = (overrides = {}) => ({
  requests: Array.from({ length: 7 }, () => largestRequest(overrides)),
})

/** "OK", or the reason of the refusal. */
export const outcome = (call: Promise<unknown>) =>
  call.then(
    () => "OK",
    (error) => error.reason ?? error.code ?? String(error),
  )
