import { Anchor } from "@mantine/core"
import { type Wait, WaitKind } from "@nl-task/contracts"
import { taskLink } from "../shell/route.ts"
import { useTexts } from "../text/language.tsx"
import { wordFor } from "../text/vocabulary.ts"

export const TaskLink = ({ idOrNo }: { idOrNo: string }) => (
  <Anchor href={taskLink(idOrNo)} inherit fw={600}>
    {idOrNo}
  </Anchor>
)

export const WaitText = ({ wait: { kind, subject } }: { wait: Wait }) => {
  const t = useTexts()
  const isTask = kind === WaitKind.PREDECESSOR || kind === WaitKind.CARRIER
  const shown = kind === WaitKind.TIME ? t.format.dateTime(new Date(subject)) : subject
  return (
    <>
      {wordFor(t.wait, WaitKind, kind)} {isTask ? <TaskLink idOrNo={subject} /> : <bdi>{shown}</bdi>}
    </>
  )
}
