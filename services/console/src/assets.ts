import { Data } from "effect"

/** The console's script and styles, by file name. Plain JSON, so that an executable can embed it. */
export type Assets = Readonly<Record<string, Asset>>

export interface Asset {
  readonly contentType: string
  readonly gzipBase64: string
}

export class BundleError extends Data.TaggedError("BundleError")<{ readonly message: string }> {}
