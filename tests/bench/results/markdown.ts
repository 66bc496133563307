import type { Outcome, Table, Target } from "./outcome.ts"

const threeDigits = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
})

const cellOf = (value: string | number | null | undefined) =>
  typeof value === "string" ? value : Number.isFinite(value) ? threeDigits.format(value as number) : "–"

/** Padded, so that it reads as well on a terminal. */
export const markdownTable = ({ title, rows }: Table) => {
  const columns = Object.entries(rows[0] ?? {}).map(([heading, first]) => {
    const cells = rows.map((row) => cellOf(row[heading]))
    const width = Math.max(3, heading.length, ...cells.map(({ length }) => length))
    return typeof first === "string"
      ? [heading, "-".repeat(width), ...cells].map((cell) => cell.padEnd(width))
      : [heading, ":".padStart(width, "-"), ...cells].map((cell) => cell.padStart(width))
  })
  const lines = columns[0]?.map((_, line) => `| ${columns.map((column) => column[line]).join(" | ")} |`) ?? []
  return `### ${title}\n\n${lines.join("\n")}\n`
}

const verdictOf = ({ measured, bound, limit }: Target) => {
  if (!Number.isFinite(measured)) return "not measured"
  return (bound === "at least" ? measured >= limit : measured <= limit) ? "met" : "not met"
}

const targetRow = (target: Target) => ({
  target: target.name,
  wanted: `${target.bound} ${cellOf(target.limit)}`,
  measured: target.measured,
  verdict: verdictOf(target),
})

export const markdownOf = ({ tables, targets = [] }: Outcome) =>
  [...tables, { title: "Targets", rows: targets.map(targetRow) }]
    .filter(({ rows }) => rows.length > 0)
    .map(markdownTable)
    .join("\n")
