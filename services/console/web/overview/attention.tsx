import { Anchor, Badge, Box, Group, Text } from "@mantine/core"
import type { GetOverviewResponse, Notice, Task } from "@nl-task/contracts"
import { CircleCheck, MailWarning, TriangleAlert } from "lucide-react"
import { ActionButton } from "../actions/action-provider.tsx"
import { Loaded } from "../parts/loaded.tsx"
import { Empty, Panel, Verbatim } from "../parts/panel.tsx"
import { attentionOf, StatusBadge } from "../parts/status.tsx"
import { gateway } from "../service/gateway.ts"
import { useSite, useTasks } from "../service/queries.ts"
import { listLink, taskLink } from "../shell/route.ts"
import { useTexts } from "../text/language.tsx"
import { RowIcon } from "./row-icon.tsx"

const shownTasks = 20

const Age = ({ since }: { since: Date | undefined }) => (
  <Text size="xs" c="dimmed" ta="end" w="4.5rem" flex="none">
    {useTexts().format.age(since, useSite().now)}
  </Text>
)

const TaskRow = ({ task }: { task: Task }) => {
  const { title, advice } = attentionOf(useTexts(), task)
  return (
    <a className="row" href={taskLink(task.taskNo)} title={advice}>
      <RowIcon icon={TriangleAlert} color="red" />
      <Box flex={1} miw={0}>
        <Text size="sm" truncate>
          <b>{title}</b>
          <Text span inherit mx="xs">
            {task.taskNo}
          </Text>
          <Text span size="xs" c="dimmed">
            <bdi>{task.vehicleCode}</bdi> · <bdi>{task.startPointCode}</bdi> → <bdi>{task.endPointCode}</bdi>
          </Text>
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {task.lastError || advice}
        </Text>
      </Box>
      <StatusBadge status={task.status} />
      <Age since={task.statusSince} />
    </a>
  )
}

const NoticeRow = ({ notice }: { notice: Notice }) => {
  const t = useTexts()
  return (
    <div className="row">
      <RowIcon icon={MailWarning} color="orange" />
      <Box flex={1} miw={0}>
        <Text size="sm" lineClamp={2} title={notice.message}>
          <b>{t.overview.notice}</b>
          <Text span inherit mx="xs">
            {notice.externalSystem}
          </Text>
          <Text span size="xs" c="dimmed">
            {notice.message}
          </Text>
        </Text>
        <Verbatim label={t.task.raw} text={notice.raw} />
      </Box>
      <ActionButton
        size="compact-xs"
        action={{
          title: t.overview.dismiss,
          consequence: t.overview.dismissConsequence,
          subject: notice.externalSystem,
          run: (audit) => gateway.acknowledgeAttention({ noticeId: notice.id, ...audit }),
        }}
      />
      <Age since={notice.at} />
    </div>
  )
}

export const Attention = ({ overview }: { overview: GetOverviewResponse }) => {
  const t = useTexts()
  const { attentionCount, noticeCount, notices } = overview
  const total = attentionCount + noticeCount
  const badge = (
    <Group role="status" aria-label={t.overview.attention}>
      {total > 0 && (
        <Badge variant="filled" color="red.9" radius="xl">
          {t.format.count(total)}
        </Badge>
      )}
    </Group>
  )
  const all = attentionCount > 0 && (
    <Anchor href={listLink({ attention: "true" })} size="sm">
      {t.overview.allAttention(t.format.count(attentionCount))}
    </Anchor>
  )
  return (
    <Panel title={t.overview.attention} badge={badge} aside={all}>
      <Loaded query={useTasks({ attention: true }, shownTasks)}>
        {({ tasks }) =>
          tasks.length + notices.length === 0 ? (
            <Empty icon={<CircleCheck />} color="teal" title={t.overview.calm} detail={t.overview.calmDetail} />
          ) : (
            <div className="attention-list">
              {tasks.map((task) => (
                <TaskRow key={task.id} task={task} />
              ))}
              {notices.map((notice) => (
                <NoticeRow key={notice.id} notice={notice} />
              ))}
              {noticeCount > notices.length && (
                <Text className="row" size="xs" c="dimmed">
                  {t.overview.moreNotices(t.format.count(noticeCount - notices.length))}
                </Text>
              )}
            </div>
          )
        }
      </Loaded>
    </Panel>
  )
}
