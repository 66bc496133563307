import { Alert, Modal, Stack, Text } from "@mantine/core"
import { Info, TriangleAlert } from "lucide-react"
import { type ReactNode, useEffect, useState } from "react"
import { useTexts } from "../text/language.tsx"
import type { Action } from "./action.ts"

interface DialogProps extends Pick<Action, "title" | "consequence" | "subject" | "isDangerous"> {
  /** While a call is under way the dialog stays, so that its answer is seen. */
  isBusy: boolean
  size?: string
  onClose: () => void
  children: ReactNode
}

export const Dialog = ({ title, subject, consequence, isDangerous, isBusy, size, onClose, children }: DialogProps) => {
  const t = useTexts()
  // The modal gives the focus back only when it is closed, and this one is unmounted instead.
  const [opener] = useState(document.activeElement as HTMLElement | null)
  useEffect(() => () => opener?.focus(), [opener])
  return (
    <Modal
      opened
      size={size ?? "34rem"}
      onClose={() => isBusy || onClose()}
      closeOnClickOutside={false}
      closeButtonProps={{ "aria-label": t.shell.close, disabled: isBusy }}
      title={
        <Text span fw={650} size="lg">
          {title}{" "}
          <Text span c="dimmed" size="sm" ms={4}>
            {subject}
          </Text>
        </Text>
      }
    >
      <Stack gap="sm">
        <Alert role="note" color={isDangerous ? "orange" : "indigo"} icon={isDangerous ? <TriangleAlert /> : <Info />}>
          {consequence}
        </Alert>
        {children}
      </Stack>
    </Modal>
  )
}
