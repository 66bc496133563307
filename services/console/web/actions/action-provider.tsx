import { Affix, Button, type ButtonProps, Notification } from "@mantine/core"
import { useTimeout } from "@mantine/hooks"
import { useMutation, useQueryClient } from "@tanstack/react-query"
import { Check } from "lucide-react"
import { createContext, type ReactNode, use, useState } from "react"
import { refresh, useSite } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"
import type { Action, Audit, Entry } from "./action.ts"
import { AuditForm } from "./audit-form.tsx"
import { Dialog } from "./dialog.tsx"

const noteMs = 5000

const ActionDialog = ({ action, onClose }: { action: Action; onClose: (note?: string) => void }) => {
  const t = useTexts()
  const client = useQueryClient()
  const { mutate, isPending, error } = useMutation({
    mutationFn: ([audit, entry]: [Audit, Entry]) => action.run(audit, entry),
    onSuccess: (reply) => onClose(typeof reply === "string" ? reply : t.action.done(action.title)),
    onSettled: () => void refresh(client),
  })
  return (
    <Dialog {...action} isBusy={isPending} onClose={onClose}>
      <AuditForm
        submitLabel={action.verb ?? action.title}
        isDangerous={action.isDangerous}
        isUnaudited={action.isUnaudited}
        isPending={isPending}
        error={error}
        onSubmit={(...input) => mutate(input)}
        onBack={() => onClose()}
      >
        {action.fields}
      </AuditForm>
    </Dialog>
  )
}

const OpenAction = createContext<(action: Action) => void>(() => {})

/** Holds the open dialog above the pages, so that a live update can neither close it nor change what it is about. */
export const ActionProvider = ({ children }: { children: ReactNode }) => {
  const [action, setAction] = useState<Action>()
  const [note, setNote] = useState<string>()
  const fade = useTimeout(() => setNote(undefined), noteMs)
  const close = (result?: string) => {
    setAction(undefined)
    setNote(result)
    fade.clear()
    fade.start()
  }
  return (
    <OpenAction value={setAction}>
      {children}
      {action && <ActionDialog action={action} onClose={close} />}
      <Affix position={{ bottom: 20, right: 20 }} role="status">
        {note && (
          <Notification role="none" color="teal" icon={<Check size="1rem" />} title={note} withCloseButton={false} />
        )}
      </Affix>
    </OpenAction>
  )
}

/** Opens an action's dialog. A viewer sees no such button. */
export const ActionButton = ({ action, ...props }: { action: Action } & ButtonProps) => {
  const open = use(OpenAction)
  return (
    useSite().canOperate && (
      <Button variant="default" size="xs" flex="none" onClick={() => open(action)} {...props}>
        {action.title}
      </Button>
    )
  )
}
