import { Box, Flex, Text } from "@mantine/core"
import { type StatusCount, TaskStatus } from "@nl-task/contracts"
import { statusColors, type StatusName, statusNames } from "../parts/status.tsx"
import { useSite } from "../service/queries.ts"
import { listLink } from "../shell/route.ts"
import { useTexts } from "../text/language.tsx"

const stages = ["waiting", "moving", "ending", "parked", "final"] as const

const stageOf: Record<StatusName, (typeof stages)[number]> = {
  CREATED: "waiting",
  READY: "waiting",
  ISSUING: "moving",
  ISSUED: "moving",
  EXECUTING: "moving",
  FINISHED_CALLBACK_PENDING: "ending",
  CANCEL_PENDING_EXTERNAL: "ending",
  CANCEL_CALLBACK_PENDING: "ending",
  FAILED: "parked",
  FINISHED: "final",
  CANCELLED: "final",
}

const State = ({ name, counts }: { name: StatusName; counts: ReadonlyArray<StatusCount> }) => {
  const t = useTexts()
  const { now } = useSite()
  const { count = 0, oldestCreatedAt } = counts.find(({ status }) => status === TaskStatus[name]) ?? {}
  return (
    <a className="state" href={listLink({ statuses: name })} title={name}>
      <Box h={3} mb={8} bdrs="xl" bg={count > 0 ? `${statusColors[name]}.5` : "var(--line)"} />
      <Text size="xs" fw={500}>
        {t.status[name]}
      </Text>
      <Box className="figure" c={count === 0 ? "dimmed" : name === "FAILED" ? "red" : undefined}>
        {t.format.count(count)}
      </Box>
      <Text fz="0.6875rem" c="dimmed" mih="1lh">
        {oldestCreatedAt && t.overview.oldest(t.format.age(oldestCreatedAt, now))}
      </Text>
    </a>
  )
}

export const States = ({ counts }: { counts: ReadonlyArray<StatusCount> }) => {
  const t = useTexts()
  return (
    <section className="stages" aria-label={t.overview.states}>
      {stages.map((stage) => {
        const names = statusNames.filter((name) => stageOf[name] === stage)
        return (
          <Box key={stage} className="panel" miw="min-content" flex={`${names.length} 1 ${names.length * 6.75}rem`}>
            <Text fz="0.6875rem" fw={600} c="dimmed" tt="uppercase" lts="0.05em" px="sm" pt={8}>
              {t.overview[stage]}
            </Text>
            <Flex>
              {names.map((name) => (
                <State key={name} name={name} counts={counts} />
              ))}
            </Flex>
          </Box>
        )
      })}
    </section>
  )
}
