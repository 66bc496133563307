import { CompositeChart, type CompositeChartSeries } from "@mantine/charts"
import { Box, ColorSwatch, Group, Text } from "@mantine/core"
import type { Throughput } from "@nl-task/contracts"
import { Panel } from "../parts/panel.tsx"
import { useTexts } from "../text/language.tsx"

const fewestMinutes = 15

const shade = (color: string) => `var(--mantine-color-${color})`

export const ThroughputChart = ({ minutes }: { minutes: ReadonlyArray<Throughput> }) => {
  const t = useTexts()
  // A site that has just started gets a shorter axis, and not a sliver at the end of an empty hour.
  const firstBusy = minutes.findIndex(({ finished, cancelled }) => finished + cancelled > 0)
  const shown = minutes.slice(Math.max(0, Math.min(firstBusy, minutes.length - fewestMinutes)))
  const data = shown.map(({ minute, finished, cancelled, meanCycleSeconds }) => ({
    minute: t.format.minute(minute),
    finished,
    cancelled,
    cycle: finished > 0 ? Number(meanCycleSeconds.toPrecision(3)) : null,
  }))
  const cycleLabel = `${t.overview.cycleTime} (${t.unit.second})`
  const series = [
    { name: "finished", label: t.status.FINISHED, type: "bar", color: shade("indigo-5") },
    { name: "cancelled", label: t.status.CANCELLED, type: "bar", color: shade("gray-5") },
    { name: "cycle", label: cycleLabel, type: "line", color: shade("orange-5"), yAxisId: "right" },
  ] satisfies Array<CompositeChartSeries>
  const legend = (
    <Group gap="md">
      {series.map(({ name, label, color }) => (
        <Group key={name} gap={6}>
          <ColorSwatch color={color} size={9} withShadow={false} />
          <Text size="xs">{label}</Text>
        </Group>
      ))}
    </Group>
  )
  const span = (
    <Text size="xs" c="dimmed">
      {t.overview.perMinute}
    </Text>
  )
  return (
    <Panel title={t.overview.throughput} badge={span} aside={legend}>
      <Box flex="1 1 15rem" pos="relative">
        <CompositeChart
          pos="absolute"
          inset="0.25rem 0.5rem 0.5rem"
          w="auto"
          data={data}
          dataKey="minute"
          series={series}
          withRightYAxis
          tickLine="none"
          strokeDasharray="0"
          gridColor="var(--line)"
          connectNulls={false}
          dotProps={{ r: 1.5, strokeWidth: 0 }}
          barProps={{ stackId: "ended", fillOpacity: 0.85, strokeWidth: 0 }}
          xAxisProps={{ minTickGap: 40 }}
          yAxisProps={{ allowDecimals: false, width: 56 }}
          rightYAxisProps={{ width: 52 }}
          composedChartProps={{ title: t.overview.throughput, barCategoryGap: "18%", margin: { top: 10 } }}
        />
      </Box>
    </Panel>
  )
}
