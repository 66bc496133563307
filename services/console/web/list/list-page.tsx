import { Button, Group, Text, VisuallyHidden } from "@mantine/core"
import type { TaskFilter } from "@nl-task/contracts"
import { SearchX } from "lucide-react"
import { useState } from "react"
import { Loaded } from "../parts/loaded.tsx"
import { Empty, Panel } from "../parts/panel.tsx"
import { useSite, useTasks } from "../service/queries.ts"
import { type Criteria, listLink } from "../shell/route.ts"
import { useTexts } from "../text/language.tsx"
import { BulkDialog, type BulkName } from "./bulk-dialog.tsx"
import { filterOf } from "./filter.ts"
import { Filters } from "./filters.tsx"
import { TaskTable } from "./task-table.tsx"

const pageSize = 25

const BulkButtons = ({ filter }: { filter: Partial<TaskFilter> }) => {
  const t = useTexts()
  const [opened, open] = useState<BulkName>()
  const hasFilter = Object.keys(filter).length > 0
  return (
    <Group gap="xs">
      <Text size="xs" c="dimmed">
        {!hasFilter && t.list.needsFilter}
      </Text>
      {(["ACKNOWLEDGE", "RETRY", "CANCEL"] as const).map((name) => (
        <Button key={name} variant="default" size="xs" disabled={!hasFilter} onClick={() => open(name)}>
          {t.bulk[name].title}
        </Button>
      ))}
      {opened && <BulkDialog name={opened} filter={filter} onClose={() => open(undefined)} />}
    </Group>
  )
}

const Results = ({ filter }: { filter: Partial<TaskFilter> }) => {
  const t = useTexts()
  // A token leads only forwards, so those of the earlier pages are kept.
  const [tokens, setTokens] = useState<ReadonlyArray<string>>([])
  const query = useTasks(filter, pageSize, tokens.at(-1))
  const next = query.data?.nextPageToken ?? ""
  return (
    <Panel title={t.shell.tasks} aside={useSite().canOperate && <BulkButtons filter={filter} />}>
      <Loaded query={query}>
        {({ tasks }) =>
          tasks.length > 0 ? (
            <TaskTable tasks={tasks} />
          ) : (
            !next && <Empty icon={<SearchX />} color="gray" title={t.list.empty} detail={t.list.emptyDetail} />
          )
        }
      </Loaded>
      {(next || tokens.length > 0) && (
        <div className="row">
          <Text size="sm" c="dimmed" me="auto">
            {t.list.page(tokens.length + 1)}
          </Text>
          <Button variant="default" size="xs" disabled={!tokens.length} onClick={() => setTokens(tokens.slice(0, -1))}>
            {t.list.newer}
          </Button>
          <Button variant="default" size="xs" disabled={!next} onClick={() => setTokens([...tokens, next])}>
            {t.list.older}
          </Button>
        </div>
      )}
    </Panel>
  )
}

export const ListPage = ({ criteria }: { criteria: Criteria }) => (
  <>
    <VisuallyHidden component="h1">{useTexts().shell.tasks}</VisuallyHidden>
    <Filters criteria={criteria} />
    <Results key={listLink(criteria)} filter={filterOf(criteria)} />
  </>
)
