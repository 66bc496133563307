import { Button, Checkbox, Group, MultiSelect, NativeSelect, SimpleGrid, TextInput } from "@mantine/core"
import { limits } from "@nl-task/contracts"
import { useState } from "react"
import { statusNames } from "../parts/status.tsx"
import { useSite } from "../service/queries.ts"
import { type Criteria, listLink, navigate } from "../shell/route.ts"
import { useTexts } from "../text/language.tsx"

interface TypedProps {
  label: string
  type?: string
  value: string
  onCommit: (value: string) => void
}

/** Filters match whole values, so what is typed counts only on Enter or on leaving the field. */
const Typed = ({ value, onCommit, ...props }: TypedProps) => {
  const [draft, setDraft] = useState<string>()
  const commit = () => {
    if (draft !== undefined) onCommit(draft.trim())
    setDraft(undefined)
  }
  return (
    <TextInput
      {...props}
      size="xs"
      maxLength={limits.codeLength}
      value={draft ?? value}
      onChange={(event) => setDraft(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={(event) => event.key === "Enter" && !event.nativeEvent.isComposing && commit()}
    />
  )
}

export const Filters = ({ criteria }: { criteria: Criteria }) => {
  const t = useTexts()
  const { owners, systems } = useSite()
  const set = (name: keyof Criteria, value: string) => navigate(listLink({ ...criteria, [name]: value }))
  const typed = (name: keyof Criteria, label: string, type?: string) => (
    <Typed label={label} type={type} value={criteria[name] ?? ""} onCommit={(value) => set(name, value)} />
  )
  const chosen = (name: keyof Criteria, label: string, known: ReadonlyArray<string>) => (
    <NativeSelect
      size="xs"
      label={label}
      data={[...new Set(["", ...known, criteria[name] ?? ""])].map((value) => ({ value, label: value || t.list.any }))}
      value={criteria[name] ?? ""}
      onChange={(event) => set(name, event.currentTarget.value)}
    />
  )
  return (
    <section className="panel" aria-label={t.list.filters}>
      <SimpleGrid cols={{ base: 2, sm: 4, lg: 6 }} p="md" pt="sm" spacing="sm" verticalSpacing="xs">
        {typed("search", t.list.search)}
        <MultiSelect
          size="xs"
          label={t.field.status}
          placeholder={criteria.statuses ? undefined : t.list.any}
          data={statusNames.map((name) => ({ value: name as string, label: t.status[name] }))}
          value={criteria.statuses?.split(",") ?? []}
          onChange={(names) => set("statuses", names.join(","))}
        />
        {chosen("ownerService", t.field.owner, owners)}
        {chosen("externalSystem", t.field.system, systems)}
        {typed("vehicleCode", t.field.carrier)}
        {typed("pointCode", t.field.point)}
        {typed("bizType", t.field.bizType)}
        {typed("bizId", t.field.bizId)}
        {typed("createdAfter", t.list.createdAfter, "datetime-local")}
        {typed("createdBefore", t.list.createdBefore, "datetime-local")}
        <Group justify="space-between" style={{ gridColumn: "span 2", alignSelf: "end" }} mih={30}>
          <Checkbox
            label={t.list.onlyAttention}
            checked={criteria.attention !== undefined}
            onChange={(event) => set("attention", event.currentTarget.checked ? "true" : "")}
          />
          {Object.keys(criteria).length > 0 && (
            <Button component="a" href={listLink()} variant="subtle" size="xs">
              {t.list.clear}
            </Button>
          )}
        </Group>
      </SimpleGrid>
    </section>
  )
}
