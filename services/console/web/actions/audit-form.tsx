import { Button, Group, Stack, Textarea, TextInput } from "@mantine/core"
import { limits } from "@nl-task/contracts"
import type { ReactNode, SubmitEvent } from "react"
import { Failure } from "../parts/loaded.tsx"
import type { CallError } from "../service/gateway.ts"
import { useSite } from "../service/queries.ts"
import { keepActor, lastActor } from "../service/session.ts"
import { useTexts } from "../text/language.tsx"
import type { Audit, Entry } from "./action.ts"

interface AuditFormProps {
  submitLabel: string
  isDangerous?: boolean
  isUnaudited?: boolean
  isDisabled?: boolean
  isPending: boolean
  error: CallError | null
  onSubmit: (audit: Audit, entry: Entry) => void
  onBack: () => void
  children?: ReactNode
}

/** The lower half of every dialog: who acts and why, the refusal if there was one, and the buttons. */
export const AuditForm = ({ error, isPending, ...props }: AuditFormProps) => {
  const t = useTexts()
  const { caller } = useSite()
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    const entry = (name: string) => ((form.get(name) as string | null) ?? "").trim()
    if (entry("actor")) keepActor(entry("actor"))
    props.onSubmit({ actor: entry("actor"), reason: entry("reason") }, entry)
  }
  return (
    <form onSubmit={submit}>
      <Stack gap="sm">
        {props.children}
        {!props.isUnaudited && (
          <>
            <TextInput
              name="actor"
              label={t.action.actor}
              defaultValue={lastActor()}
              placeholder={caller}
              required={!caller}
              maxLength={limits.codeLength}
            />
            <Textarea
              name="reason"
              label={t.action.reason}
              description={t.action.audited}
              required
              maxLength={limits.textLength}
            />
          </>
        )}
        {error && <Failure error={error}>{error.reason === "UNREACHABLE" && t.action.outcomeUnknown}</Failure>}
        <Group justify="end" gap="xs" mt="xs">
          <Button variant="default" onClick={props.onBack} disabled={isPending}>
            {t.action.back}
          </Button>
          <Button
            type="submit"
            color={props.isDangerous ? "red.9" : undefined}
            loading={isPending}
            disabled={props.isDisabled}
          >
            {props.submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  )
}
