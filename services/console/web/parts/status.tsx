import { Badge, type BadgeProps } from "@mantine/core"
import { AttentionReason, type Task, TaskStatus } from "@nl-task/contracts"
import { type Texts, useTexts } from "../text/language.tsx"
import { nameOf, type Vocabulary, wordFor } from "../text/vocabulary.ts"

export type StatusName = keyof Vocabulary["status"]

export const statusColors: Record<StatusName, string> = {
  CREATED: "gray",
  READY: "cyan",
  ISSUING: "blue",
  ISSUED: "blue",
  EXECUTING: "indigo",
  FINISHED_CALLBACK_PENDING: "violet",
  FINISHED: "teal",
  CANCEL_PENDING_EXTERNAL: "orange",
  CANCEL_CALLBACK_PENDING: "violet",
  CANCELLED: "gray",
  FAILED: "red",
}

export const statusNames = Object.keys(statusColors) as ReadonlyArray<StatusName>

export const colorOf = (status: TaskStatus): string => wordFor(statusColors, TaskStatus, status) ?? "gray"

export const isFinal = (status: TaskStatus): boolean =>
  status === TaskStatus.FINISHED || status === TaskStatus.CANCELLED

/** The tooltip is the state's name in the API, the CLI and the logs. */
export const StatusBadge = ({ status, ...props }: { status: TaskStatus } & BadgeProps) => {
  const t = useTexts()
  return (
    <Badge color={colorOf(status)} title={nameOf(TaskStatus, status)} miw="max-content" {...props}>
      {wordFor(t.status, TaskStatus, status) ?? status}
    </Badge>
  )
}

export const attentionOf = (t: Texts, task: Task) =>
  wordFor(t.attention, AttentionReason, task.attentionReason) ?? { title: t.overview.attention, advice: task.attention }
