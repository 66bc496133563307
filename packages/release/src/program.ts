import { chmodSync, realpathSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { assetsOf, bundlePage } from "@nl-task/console/build"
import { bin } from "../../../package.json"
import { noticesFile, noticesOf } from "./notices.ts"
import { root } from "./root.ts"

const packaged = (file: string) => join(import.meta.dir, "packaged", file)

/** Replaces the three modules that reach for files of the repository. */
const withoutRepository = async (page: Bun.BuildOutput): Promise<Bun.BunPlugin> => {
  const assets = JSON.stringify(await assetsOf(page))
  const replacements = {
    "packages/servers/src/command.ts": `export * from ${JSON.stringify(packaged("command.ts"))}`,
    "packages/servers/src/pulsar.ts": `export * from ${JSON.stringify(packaged("pulsar.ts"))}`,
    "services/console/src/bundle-in-child.ts": `import { Effect } from "effect"
      export const bundleInChild = Effect.succeed(${assets})`,
  }
  return {
    name: "without the repository",
    setup: (build) => {
      for (const [file, contents] of Object.entries(replacements)) {
        // Throws if the file has moved.
        const filter = new RegExp(`^${RegExp.escape(realpathSync(join(root, file)))}$`)
        build.onLoad({ filter }, () => ({ contents, loader: "ts" }))
      }
    },
  }
}

/**
 * What the executable and the CLI package have in common: the bundle, with the licences of what is in it written to
 * `folder`. Names are kept, so that a logged stack can be read.
 */
const bundle = async (folder: string, form: Partial<Bun.BuildConfig>) => {
  const page = await bundlePage()
  const program = await Bun.build({
    entrypoints: [packaged("entry.ts")],
    target: "bun",
    format: "esm",
    splitting: true,
    minify: { syntax: true },
    metafile: true,
    plugins: [await withoutRepository(page)],
    ...form,
  })
  await Bun.write(join(folder, noticesFile), noticesOf(program, page))
}

// In both forms a .env or a bunfig.toml in the working folder is ignored: one could redirect the database, the other run code.

export const buildExecutable = async (outfile: string): Promise<void> => {
  await bundle(dirname(outfile), {
    bytecode: true,
    // pulsar-client and its dependencies are found through their package.json.
    compile: { outfile, autoloadDotenv: false, autoloadBunfig: false, autoloadPackageJson: true },
  })
}

/** Writes a package's `bin` and its chunks, which need Bun and nothing else. */
export const buildScript = async (packageFolder: string): Promise<void> => {
  const path = join(packageFolder, bin["nl-task"])
  await bundle(dirname(path), { outdir: dirname(path), naming: { entry: basename(path) } })
  const shebang = "#!/usr/bin/env -S bun --no-env-file --no-install --config=/dev/null"
  await Bun.write(path, `${shebang}\n${await Bun.file(path).text()}`)
  chmodSync(path, 0o755)
}
