import { resolve } from "node:path"
import { repositoryRoot } from "./folders.ts"

/** What runs one of our programs. packages/release replaces this module, since a package has no source files. */
export const commandOf = (main: string): ReadonlyArray<string> => [process.execPath, resolve(repositoryRoot, main)]
