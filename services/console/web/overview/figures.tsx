import { Group, SimpleGrid, Text, ThemeIcon } from "@mantine/core"
import type { GetOverviewResponse } from "@nl-task/contracts"
import { Boxes, Clock, PackageCheck, Timer } from "lucide-react"
import { isFinal } from "../parts/status.tsx"
import { useSite } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"

const sum = (values: ReadonlyArray<number>) => values.reduce((total, value) => total + value, 0)

export const Figures = ({ overview: { statuses, throughput } }: { overview: GetOverviewResponse }) => {
  const { overview: t, format } = useTexts()
  const { now } = useSite()
  const open = statuses.filter(({ status }) => !isFinal(status))
  const [oldest] = open.flatMap(({ oldestCreatedAt }) => oldestCreatedAt ?? []).toSorted((a, b) => +a - +b)
  const finished = sum(throughput.map((minute) => minute.finished))
  const cycleSeconds = sum(throughput.map((minute) => minute.finished * minute.meanCycleSeconds))
  const figures = [
    [Boxes, "indigo", t.openTasks, format.count(sum(open.map(({ count }) => count)))],
    [PackageCheck, "teal", t.finishedLastHour, format.count(finished)],
    [Clock, "cyan", t.oldestOpen, format.age(oldest, now)],
    [Timer, "orange", t.meanCycle, finished > 0 && format.duration(cycleSeconds / finished)],
  ] as const
  return (
    <SimpleGrid cols={2} flex={1}>
      {figures.map(([Icon, color, label, value]) => (
        <div className="panel" key={label}>
          <Group px="md" py="sm" flex={1} wrap="nowrap" justify="space-between" gap={0}>
            <div>
              <Text size="sm" c="dimmed">
                {label}
              </Text>
              <div className="figure">{value || "–"}</div>
            </div>
            <ThemeIcon variant="light" color={color} size={40} visibleFrom="lg">
              <Icon size="1.25rem" />
            </ThemeIcon>
          </Group>
        </div>
      ))}
    </SimpleGrid>
  )
}
