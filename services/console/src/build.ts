import { basename, join } from "node:path"
import type { Assets } from "./assets.ts"

/** Bundles the page. That takes far more memory than the service, which therefore uses `bundleInChild`. */
export const bundlePage = (): Promise<Bun.BuildOutput> =>
  Bun.build({
    entrypoints: [join(import.meta.dir, "../web/main.tsx")],
    target: "browser",
    minify: true,
    // A name that changes with the content lets browsers keep the file for good.
    naming: "console-[hash].[ext]",
    define: { "process.env.NODE_ENV": '"production"' },
    jsx: { runtime: "automatic", development: false },
    metafile: true,
  })

export const assetsOf = async ({ outputs }: Bun.BuildOutput): Promise<Assets> => {
  const entries = outputs.map(async (output) => {
    const gzipBase64 = Bun.gzipSync(await output.arrayBuffer(), { level: 9 }).toBase64()
    return [basename(output.path), { contentType: output.type, gzipBase64 }] as const
  })
  return Object.fromEntries(await Promise.all(entries))
}
