import { join } from "node:path"
import { Effect } from "effect"
import { type Assets, BundleError } from "./assets.ts"

/** Bundles in a process of its own, so that neither the time nor the memory is the service's. */
export const bundleInChild: Effect.Effect<Assets, BundleError> = Effect.tryPromise({
  try: async (signal) => {
    const child = Bun.spawn([process.execPath, join(import.meta.dir, "print-assets.ts")], { stderr: "pipe", signal })
    const [json, errors, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited])
    if (code !== 0) throw new Error(`the bundler ended with ${child.signalCode ?? code}: ${errors}`)
    return JSON.parse(json) as Assets
  },
  catch: (cause) => new BundleError({ message: `The console could not be bundled: ${String(cause)}` }),
})
