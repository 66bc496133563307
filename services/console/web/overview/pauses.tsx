import { Badge, Box, NativeSelect, Text, TextInput } from "@mantine/core"
import { type ActivePause, limits } from "@nl-task/contracts"
import { Pause, Play } from "lucide-react"
import { ActionButton } from "../actions/action-provider.tsx"
import type { Action } from "../actions/action.ts"
import { Panel } from "../parts/panel.tsx"
import { gateway } from "../service/gateway.ts"
import { useSite } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"
import { RowIcon } from "./row-icon.tsx"

const scopeName = ({ scope }: ActivePause) =>
  [scope?.externalSystem, scope?.pointPrefix && `${scope.pointPrefix}*`].filter(Boolean).join(" · ")

const PauseRow = ({ pause }: { pause: ActivePause }) => {
  const t = useTexts()
  const subject = scopeName(pause) || t.pauses.wholeSite
  const resume: Action = {
    title: t.pauses.resume,
    consequence: t.pauses.resumeConsequence,
    subject,
    run: (audit) => gateway.resume({ scope: pause.scope, ...audit }),
  }
  return (
    <div className="row">
      <RowIcon icon={Pause} color="yellow" />
      <Box flex={1} miw={0}>
        <Text size="sm" fw={600} truncate>
          {subject}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={2} title={pause.reason}>
          <bdi>{pause.reason}</bdi> · <bdi>{pause.actor}</bdi> · {t.format.age(pause.since, useSite().now)}
        </Text>
      </Box>
      <ActionButton action={resume} />
    </div>
  )
}

export const Pauses = ({ pauses }: { pauses: ReadonlyArray<ActivePause> }) => {
  const t = useTexts()
  const systems = [{ value: "", label: t.pauses.everySystem }, ...useSite().systems]
  const pause: Action = {
    title: t.pauses.pause,
    consequence: t.pauses.pauseConsequence,
    fields: (
      <>
        <NativeSelect name="system" label={t.field.system} data={systems} />
        <TextInput
          name="prefix"
          label={t.pauses.pointPrefix}
          placeholder={t.pauses.everyPoint}
          maxLength={limits.codeLength}
        />
      </>
    ),
    run: (audit, entry) =>
      gateway.pause({ scope: { externalSystem: entry("system"), pointPrefix: entry("prefix") }, ...audit }),
  }
  return (
    <Panel
      title={t.pauses.title}
      badge={pauses.length > 0 && <Badge color="yellow">{t.pauses.paused}</Badge>}
      aside={<ActionButton action={pause} />}
    >
      {pauses.map((active) => (
        <PauseRow key={JSON.stringify(active.scope)} pause={active} />
      ))}
      {pauses.length === 0 && (
        <div className="row">
          <RowIcon icon={Play} color="teal" />
          <Text size="sm">{t.pauses.none}</Text>
        </div>
      )}
    </Panel>
  )
}
