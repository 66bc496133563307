import { Badge, Table, Text } from "@mantine/core"
import type { Task } from "@nl-task/contracts"
import type { ReactNode } from "react"
import { attentionOf, isFinal, StatusBadge } from "../parts/status.tsx"
import { TaskLink, WaitText } from "../parts/wait.tsx"
import { useSite } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"

const Cell = ({ children, note }: { children: ReactNode; note?: ReactNode }) => (
  <Table.Td maw="18rem">
    <Text component="div" size="sm" truncate>
      {children}
    </Text>
    <Text size="xs" c="dimmed" truncate>
      {note}
    </Text>
  </Table.Td>
)

const Row = ({ task }: { task: Task }) => {
  const t = useTexts()
  const { now } = useSite()
  const [wait] = task.waitingFor
  return (
    <Table.Tr>
      <Cell note={t.format.dateTime(task.createdAt)}>
        <TaskLink idOrNo={task.taskNo} />
      </Cell>
      <Table.Td>
        <StatusBadge status={task.status} />
      </Table.Td>
      <Cell>{task.vehicleCode}</Cell>
      <Cell note={task.externalSystem}>
        <bdi>{task.startPointCode}</bdi> → <bdi>{task.endPointCode}</bdi>
      </Cell>
      <Cell note={`${task.ownerService} · ${task.bizType}`}>{task.bizId}</Cell>
      <Cell note={wait && <WaitText wait={wait} />}>
        {task.attention && <Badge color="red">{attentionOf(t, task).title}</Badge>}
      </Cell>
      <Cell>{!isFinal(task.status) && t.format.age(task.statusSince, now)}</Cell>
    </Table.Tr>
  )
}

export const TaskTable = ({ tasks }: { tasks: ReadonlyArray<Task> }) => {
  const { field } = useTexts()
  const headings = [field.task, field.status, field.carrier, field.route, field.business, field.waitsFor, field.age]
  return (
    <Table.ScrollContainer minWidth="48rem" type="native">
      <Table className="table" highlightOnHover verticalSpacing={6}>
        <Table.Thead>
          <Table.Tr>
            {headings.map((heading) => (
              <Table.Th key={heading}>{heading}</Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {tasks.map((task) => (
            <Row key={task.id} task={task} />
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  )
}
