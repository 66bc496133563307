import { Anchor, Stack } from "@mantine/core"
import { ActionDecision, ActionType, CallbackStatus, type Task } from "@nl-task/contracts"
import { Fragment, type ReactNode } from "react"
import { Panel, Verbatim } from "../parts/panel.tsx"
import { TaskLink } from "../parts/wait.tsx"
import { type Criteria, listLink } from "../shell/route.ts"
import { useTexts } from "../text/language.tsx"
import { wordFor } from "../text/vocabulary.ts"

const othersWith = (criterion: keyof Criteria, value: string) => (
  <Anchor href={listLink({ [criterion]: value })} inherit>
    {value}
  </Anchor>
)

export const Details = ({ task }: { task: Task }) => {
  const t = useTexts()
  const { action } = task
  const request =
    action &&
    `${wordFor(t.actionType, ActionType, action.type)} ${action.pointCode} · ${
      wordFor(t.decision, ActionDecision, action.decision) ?? t.decision.WAIT
    }`
  const facts: ReadonlyArray<[string, ReactNode]> = [
    [t.field.owner, othersWith("ownerService", task.ownerService)],
    [t.field.bizType, othersWith("bizType", task.bizType)],
    [t.field.bizId, othersWith("bizId", task.bizId)],
    [t.field.handler, task.handlerCode],
    [t.field.carrier, othersWith("vehicleCode", task.vehicleCode)],
    [t.field.system, othersWith("externalSystem", task.externalSystem)],
    [t.field.externalType, task.externalTaskType],
    [t.field.order, task.orderName],
    [t.field.priority, String(task.priority)],
    [t.field.predecessor, task.predecessorId !== "0" && <TaskLink idOrNo={task.predecessorId} />],
    [t.field.notBefore, t.format.dateTime(task.notBefore)],
    [t.field.vehicleRequest, request],
    [t.field.requestedEnd, task.requestedEndPointCode],
    [t.field.loadAt, task.eventId && (task.actualPointCode || t.action.unknownPlace)],
    [t.field.reason, task.reason],
    [t.field.callback, wordFor(t.callbackStatus, CallbackStatus, task.callbackStatus)],
    [t.field.callbackFailures, task.callbackRetryCount],
    [t.field.lastError, task.lastError],
    [t.field.eventId, task.eventId],
    [t.field.requestId, task.requestId],
    [t.field.id, task.id],
    [t.field.created, t.format.dateTime(task.createdAt)],
  ]
  return (
    <Panel title={t.task.details}>
      <dl className="facts">
        {facts
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
      </dl>
    </Panel>
  )
}

export const Payloads = ({ task }: { task: Task }) => {
  const t = useTexts()
  const present = (["requestPayload", "dispatchPayload", "resultPayload"] as const).filter((name) => task[name])
  return (
    present.length > 0 && (
      <Panel title={t.task.payloads}>
        <Stack gap="sm" px="md" pb="md">
          {present.map((name) => (
            <Verbatim key={name} label={t.task[name]} text={JSON.stringify(task[name], null, 2)} open />
          ))}
        </Stack>
      </Panel>
    )
  )
}
