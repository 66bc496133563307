import { assetsOf, bundlePage } from "./build.ts"

// The program that `bundleInChild` runs. It is quick enough to need no cache, and so no writable disk.
await Bun.write(Bun.stdout, JSON.stringify(await assetsOf(await bundlePage())))
