import { Alert, Badge, Box, Group, Stack, Text, Title } from "@mantine/core"
import type { Task } from "@nl-task/contracts"
import { ArrowRight, Hourglass, TriangleAlert } from "lucide-react"
import { ActionButton } from "../actions/action-provider.tsx"
import { Loaded } from "../parts/loaded.tsx"
import { attentionOf, isFinal, StatusBadge } from "../parts/status.tsx"
import { WaitText } from "../parts/wait.tsx"
import { useSite, useTask } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"
import { Details, Payloads } from "./details.tsx"
import { History } from "./history.tsx"
import { actionsOf } from "./operations.tsx"

const Stop = ({ label, code }: { label: string; code: string }) => (
  <div>
    <Text size="xs" c="dimmed">
      {label}
    </Text>
    <Text fw={600}>{code}</Text>
  </div>
)

const Summary = ({ task }: { task: Task }) => {
  const t = useTexts()
  const { now, canOperate } = useSite()
  const actions = canOperate ? actionsOf(t, task) : []
  const flags = (["picked", "forced", "callbackStopped"] as const).filter((flag) => task[flag])
  return (
    <div className="panel">
      <Group p="md" justify="space-between">
        <Group gap="sm">
          <Title fz="h3">{task.taskNo}</Title>
          <StatusBadge status={task.status} size="lg" />
          {flags.map((flag) => (
            <Badge key={flag} color="gray" size="lg">
              {t.task[flag]}
            </Badge>
          ))}
          <Text size="sm" c="dimmed">
            {!isFinal(task.status) && t.task.since(t.format.age(task.statusSince, now))}
          </Text>
        </Group>
        <Group gap="lg">
          <Box me="lg">
            <Stop label={t.field.carrier} code={task.vehicleCode} />
          </Box>
          <Stop label={t.field.from} code={task.startPointCode} />
          <ArrowRight size="1.25rem" />
          <Stop label={t.field.to} code={task.endPointCode} />
        </Group>
      </Group>
      {actions.length > 0 && (
        <Group className="row" gap="xs" py="sm" role="group" aria-label={t.task.actions}>
          {actions.map((action) => (
            <ActionButton key={action.title} action={action} size="sm" c={action.isDangerous ? "red" : undefined} />
          ))}
        </Group>
      )}
    </div>
  )
}

const Attention = ({ task }: { task: Task }) => {
  const { title, advice } = attentionOf(useTexts(), task)
  return (
    <Alert role="note" color="red" radius="0.75rem" icon={<TriangleAlert />} title={title}>
      <Text size="sm" fw={600}>
        {task.lastError}
      </Text>
      {advice}
    </Alert>
  )
}

const Waits = ({ task }: { task: Task }) => (
  <Alert role="note" color="indigo" radius="0.75rem" icon={<Hourglass />} title={useTexts().field.waitsFor}>
    {task.waitingFor.map((wait) => (
      <div key={wait.kind + wait.subject}>
        <WaitText wait={wait} />
      </div>
    ))}
  </Alert>
)

export const TaskPage = ({ idOrNo }: { idOrNo: string }) => (
  <Loaded query={useTask(idOrNo)}>
    {({ task }) =>
      task && (
        <>
          <Summary task={task} />
          <div className="columns">
            <Stack>
              {task.attention && <Attention task={task} />}
              {task.waitingFor.length > 0 && <Waits task={task} />}
              <History task={task} />
            </Stack>
            <Stack>
              <Details task={task} />
              <Payloads task={task} />
            </Stack>
          </div>
        </>
      )
    }
  </Loaded>
)
