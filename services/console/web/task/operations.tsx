import { Checkbox, NumberInput, Radio, Stack, Stepper, TextInput, type TextInputProps } from "@mantine/core"
import { ActionDecision, ActionType, limits, Operation, ResolveStep, type Task, TaskStatus } from "@nl-task/contracts"
import { useState } from "react"
import type { Action } from "../actions/action.ts"
import { gateway } from "../service/gateway.ts"
import { type Texts, useTexts } from "../text/language.tsx"
import { nameOf, type Vocabulary } from "../text/vocabulary.ts"

const PointInput = (props: TextInputProps) => <TextInput name="point" maxLength={limits.codeLength} {...props} />

const RetryFields = ({ task }: { task: Task }) => {
  const t = useTexts()
  const [isAttested, setAttested] = useState(false)
  return (
    <>
      {task.out && (
        <Checkbox
          name="attested"
          label={t.action.attest(task.orderName)}
          onChange={(event) => setAttested(event.currentTarget.checked)}
        />
      )}
      {(isAttested || !task.out) && (
        <PointInput
          label={t.action.loadAt}
          placeholder={task.picked ? "" : task.startPointCode}
          required={task.picked}
        />
      )}
    </>
  )
}

const AnswerFields = ({ task }: { task: Task }) => {
  const t = useTexts()
  const [decision, setDecision] = useState<string>(ActionDecision.ALLOW)
  return (
    <>
      <Radio.Group name="decision" label={t.action.answer} value={decision} onChange={setDecision}>
        <Stack gap="xs" mt={6}>
          <Radio value={ActionDecision.ALLOW} label={t.decision.ALLOW} description={task.action?.pointCode} />
          {task.action?.type === ActionType.APPLY_ENTER && (
            <Radio value={ActionDecision.REDIRECT} label={t.decision.REDIRECT} />
          )}
        </Stack>
      </Radio.Group>
      {decision === ActionDecision.REDIRECT && <PointInput label={t.action.newDestination} required />}
    </>
  )
}

const BookingSteps = ({ active }: { active: number }) => {
  const t = useTexts()
  return (
    <Stepper active={active} size="xs" my={4} allowNextStepsSelect={false}>
      <Stepper.Step label={t.action.stepStop} />
      <Stepper.Step label={t.action.stepConfirm} />
    </Stepper>
  )
}

type Operations = Record<keyof Vocabulary["operation"], Omit<Action, "title" | "consequence">>

const operationsOf = (t: Texts, task: Task): Operations => {
  const { id: taskId, orderName, eventId } = task
  const booked = task.status === TaskStatus.FINISHED_CALLBACK_PENDING ? t.action.bookedFinish : t.action.bookedCancel
  return {
    ISSUE: { isUnaudited: true, run: () => gateway.issueTask({ taskId }) },
    CANCEL: {
      isDangerous: true,
      run: async (audit) => {
        const reply = await gateway.cancelTask({ taskId, ...audit })
        return reply.task?.status === TaskStatus.CANCEL_PENDING_EXTERNAL ? t.action.cancelPending : reply
      },
    },
    CHANGE_DESTINATION: {
      fields: <PointInput label={t.action.newDestination} required />,
      run: (audit, entry) => gateway.changeDestination({ taskId, ...audit, endPointCode: entry("point") }),
    },
    SET_PRIORITY: {
      fields: (
        <NumberInput
          name="priority"
          label={t.field.priority}
          defaultValue={task.priority}
          allowDecimal={false}
          required
        />
      ),
      run: (audit, entry) => gateway.setPriority({ taskId, ...audit, priority: Number(entry("priority")) }),
    },
    RETRY: {
      fields: <RetryFields task={task} />,
      // The order's name binds the attestation to the order that the operator was shown.
      run: (audit, entry) =>
        gateway.retryTask({
          taskId,
          ...audit,
          orderName,
          orderIsDead: entry("attested") !== "",
          startPointCode: entry("point"),
        }),
    },
    FORCE_FINISH: {
      isDangerous: true,
      fields: <PointInput label={t.action.loadAt} defaultValue={task.eventId ? "" : task.endPointCode} required />,
      run: (audit, entry) => gateway.forceFinishTask({ taskId, ...audit, actualPointCode: entry("point") }),
    },
    FORCE_CANCEL: {
      isDangerous: true,
      fields: (
        <PointInput label={t.action.loadAt} placeholder={task.picked ? t.action.unknownPlace : task.startPointCode} />
      ),
      run: (audit, entry) => gateway.forceCancelTask({ taskId, ...audit, actualPointCode: entry("point") }),
    },
    RETRY_CALLBACK: { run: (audit) => gateway.retryCallbacks({ taskId, ...audit }) },
    STOP_CALLBACK: {
      fields: <BookingSteps active={0} />,
      verb: t.action.stepStop,
      run: (audit) =>
        gateway.resolveCallback({ taskId, ...audit, step: ResolveStep.STOP }).then(() => t.action.stopped),
    },
    CONFIRM_BY_HAND: {
      isDangerous: true,
      fields: (
        <>
          <BookingSteps active={1} />
          <Checkbox label={booked(task.ownerService)} description={`${task.bizType} ${task.bizId}`} required />
        </>
      ),
      run: (audit) => gateway.resolveCallback({ taskId, ...audit, step: ResolveStep.CONFIRM, eventId }),
    },
    RESUME_CALLBACK: { run: (audit) => gateway.resolveCallback({ taskId, ...audit, step: ResolveStep.RESUME }) },
    ANSWER_ACTION: {
      fields: <AnswerFields task={task} />,
      run: (audit, entry) =>
        gateway.answerAction({
          taskId,
          ...audit,
          decision: entry("decision") as ActionDecision,
          pointCode: entry("point"),
        }),
    },
    RELEASE_CARRIER: { isDangerous: true, run: (audit) => gateway.releaseCarrier({ taskId, ...audit }) },
    ACKNOWLEDGE: {
      run: (audit) => gateway.acknowledgeAttention({ taskId, attentionReason: task.attentionReason, ...audit }),
    },
  }
}

/** Exactly what the service allows for the task now, with the dangerous actions last. */
export const actionsOf = (t: Texts, task: Task): ReadonlyArray<Action> => {
  const operations = operationsOf(t, task)
  return task.allowedOperations
    .flatMap((operation) => nameOf(Operation, operation) ?? [])
    .map((name) => ({ ...t.operation[name], ...operations[name], subject: task.taskNo }))
    .toSorted((a, b) => Number(a.isDangerous ?? false) - Number(b.isDangerous ?? false))
}
