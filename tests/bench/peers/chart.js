// Reads the rows of the peers' table as JSON, and writes an SVG chart.
import { json } from "node:stream/consumers"
import { parse, View } from "vega"
import { compile } from "vega-lite"

const rows = await json(process.stdin)
const figure = { field: "per s", type: "quantitative" }

const { spec } = compile({
  title: { text: "Task lifecycles per second", anchor: "start" },
  background: "white",
  data: { values: rows },
  transform: [
    { calculate: "indexof(datum.contender, 'nl-task') === 0", as: "isOurs" },
    { calculate: "datum['in flight'] + ' in flight'", as: "load" },
  ],
  facet: { column: { field: "load", title: null, sort: { field: "in flight" }, header: { labelFontSize: 12 } } },
  spec: {
    width: 190,
    encoding: {
      y: { field: "contender", title: null, sort: [...new Set(rows.map((row) => row.contender))] },
      x: { ...figure, axis: null },
    },
    layer: [
      {
        mark: "bar",
        encoding: { color: { condition: { test: "datum.isOurs", value: "#1f6feb" }, value: "#9aa4b2" } },
      },
      { mark: { type: "text", align: "left", dx: 4 }, encoding: { text: { ...figure, format: ",.0f" } } },
    ],
  },
  config: {
    view: { stroke: null },
    axisY: { ticks: false, domain: false, labelFontSize: 12, labelPadding: 8, labelLimit: 0 },
  },
})

process.stdout.write(await new View(parse(spec), { renderer: "none" }).toSVG())
