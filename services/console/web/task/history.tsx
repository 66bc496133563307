import { Box, Group, Text, Timeline } from "@mantine/core"
import type { Task, TaskEvent } from "@nl-task/contracts"
import { UserRound } from "lucide-react"
import { Loaded } from "../parts/loaded.tsx"
import { Panel, Verbatim } from "../parts/panel.tsx"
import { colorOf, StatusBadge } from "../parts/status.tsx"
import { useHistory } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"
import { wordForCode } from "../text/vocabulary.ts"

const Entry = ({ event, changesStatus }: { event: TaskEvent; changesStatus: boolean }) => {
  const t = useTexts()
  return (
    <>
      <Group gap="xs">
        <Text size="sm" fw={600} title={event.type}>
          {wordForCode(t.event, event.type)}
        </Text>
        {changesStatus && <StatusBadge status={event.status} />}
        {event.actor && (
          <Text size="xs" c="dimmed">
            <UserRound size="1em" /> <bdi>{event.actor}</bdi>
          </Text>
        )}
        <Text component="time" size="xs" c="dimmed" ms="auto" title={event.at?.toISOString()}>
          {t.format.dateTime(event.at)}
        </Text>
      </Group>
      {event.message && (
        <Text size="sm" c="dimmed">
          {event.message}
        </Text>
      )}
      {event.raw && <Verbatim label={t.task.raw} text={event.raw} />}
    </>
  )
}

export const History = ({ task }: { task: Task }) => {
  const t = useTexts()
  return (
    <Panel title={t.task.history}>
      <Box px="md" pb="md" pt={4}>
        <Loaded query={useHistory(task)}>
          {(events) => (
            <Timeline className="timeline" role="list" bulletSize={12} lineWidth={2} active={events.length}>
              {events.map((event, index) => (
                <Timeline.Item key={event.sequence} role="listitem" color={colorOf(event.status)}>
                  <Box mt={-4}>
                    <Entry event={event} changesStatus={event.status !== events[index - 1]?.status} />
                  </Box>
                </Timeline.Item>
              ))}
            </Timeline>
          )}
        </Loaded>
      </Box>
    </Panel>
  )
}
