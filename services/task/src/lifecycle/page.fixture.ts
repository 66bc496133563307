import { columns, rows, states } from "./transitions.fixture.ts"

export const pageUrl = new URL("../../../../docs/lifecycle.md", import.meta.url)

const moves = rows.flatMap(({ on, tag, cells }) =>
  cells.flatMap((cell, index) => (states[cell] ? [{ on, tag, from: columns[index], to: states[cell].status }] : [])),
)
const unique = (items) => [...new Set(items)]
const groups = (items, keyOf) => [...Map.groupBy(items, keyOf).values()]

const names = (from) => {
  const isAnyFailed = from.includes("FLD") && from.includes("REJ")
  const name = ({ status, note }) => (note && !isAnyFailed ? `${status} (${note})` : status)
  return unique(from.map((column) => name(states[column]))).join(", ")
}

const tableRow = (alike) => `| ${alike[0].on} | ${names(alike.map(({ from }) => from))} | ${alike[0].to} |`

const table = ["| On | In | To |", "| --- | --- | --- |", ...groups(moves, ({ on, to }) => on + to).map(tableRow)]

// Arrows that fit nearly any state, or that double a feedback, would bury the picture. The table has them.
const isDrawn = ({ on, tag, from }) =>
  !["Force", "Restore", "Action"].includes(tag) && !on.startsWith("asked: ") && (from !== "REJ" || tag !== "Feedback")

const sent = ["ISG", "ISD", "EXE", "FLD"]

/** A move that every sent state has is drawn once, from the box around them. */
const arrows = groups(moves.filter(isDrawn), ({ on, to }) => on + to).flatMap((alike) => {
  const isShared = sent.every((column) => alike.some(({ from }) => from === column))
  return alike.map(({ on, from, to }) => {
    if (isShared && sent.includes(from)) return { on, line: `Sent --> ${to}` }
    return { on: from === "REJ" ? `${on} (not out)` : on, line: `${states[from].status} --> ${to}` }
  })
})

const diagram = [
  "```mermaid",
  "stateDiagram-v2",
  "  state Sent {",
  ...sent.map((column) => `    ${states[column].status}`),
  "  }",
  "  [*] --> CREATED",
  ...groups(arrows, ({ line }) => line).map(
    (alike) => `  ${alike[0].line}: ${unique(alike.map(({ on }) => on)).join(" / ")}`,
  ),
  "```",
]

/** The page, with its diagram and its table of transitions written anew. */
export const refreshed = (page) =>
  page.replace(/```mermaid\n[^`]*```/, diagram.join("\n")).replace(/\| On \| In \| To \|(\n\|.*)*/, table.join("\n"))

if (import.meta.main) await Bun.write(pageUrl, refreshed(await Bun.file(pageUrl).text()))
