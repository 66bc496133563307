import type { ReactNode } from "react"
import type { Explained } from "../text/vocabulary.ts"

export interface Audit {
  readonly actor: string
  readonly reason: string
}

/** Reads a field of the dialog. An empty one and a clear checkbox give "". */
export type Entry = (name: string) => string

/** Something that an operator does through a dialog. */
export interface Action extends Explained {
  /** What it is done to. */
  readonly subject?: string
  /** The main button's label, where the title would promise too much. */
  readonly verb?: string
  readonly isDangerous?: boolean
  /** For the one call that takes no actor and no reason. */
  readonly isUnaudited?: boolean
  readonly fields?: ReactNode
  /** A text that it gives is shown in place of "Done". */
  readonly run: (audit: Audit, entry: Entry) => Promise<object | string>
}
