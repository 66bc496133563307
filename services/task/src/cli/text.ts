import { Duration } from "effect"

/** What a terminal would obey rather than show: controls, line separators, and marks that reorder text. */
const unsafe = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`

/** Keeps text from outside on its line. The escapes are JSON's, so JSON text stays the same JSON. */
export const plain = (text: string): string => text.replace(unsafe, escaped)

export type Row = ReadonlyArray<string | number>

/** A longer cell pushes its own row out, but does not widen the others. */
const mostWidth = 48

/** A table that is printed in parts. The header comes with the first, and columns only ever widen. */
export const makeTable = (header?: Row) => {
  const widths: Array<number> = []
  let pending = header ? [header] : []
  return (rows: ReadonlyArray<Row>): ReadonlyArray<string> => {
    if (rows.length === 0) return []
    const cells = [...pending, ...rows].map((row) => row.map((cell) => plain(String(cell))))
    pending = []
    for (const row of cells) {
      row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, Math.min(Bun.stringWidth(cell), mostWidth))))
    }
    const pad = (cell: string, at: number) => cell + " ".repeat(Math.max((widths[at] ?? 0) - Bun.stringWidth(cell), 0))
    return cells.map((row) => row.map(pad).join("  ").trimEnd())
  }
}

export const table = (header: Row | undefined, rows: ReadonlyArray<Row>) => makeTable(header)(rows)

/** Blocks of lines with an empty line between them. Empty blocks are left out. */
export const sections = (...blocks: ReadonlyArray<ReadonlyArray<string>>): ReadonlyArray<string> =>
  blocks.flatMap((block) => (block.length > 0 ? ["", ...block] : [])).slice(1)

/** "TASK_STATUS_READY" as "READY". */
export const statusText = (status: string): string => status.replace(/^TASK_STATUS_(UNSPECIFIED)?/, "")

/** In the terminal's own zone. */
export const timeText = (time: Date | undefined): string =>
  time ? new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ") : ""

/** Its two largest units, such as "3h 12m". */
export const spanText = (ms: number): string =>
  ms < 1000
    ? "0s"
    : Duration.format(Duration.seconds(Math.floor(ms / 1000)))
        .split(" ", 2)
        .join(" ")

export const ageText = (since: Date | undefined, now = new Date()): string =>
  since ? spanText(now.getTime() - since.getTime()) : ""

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`
