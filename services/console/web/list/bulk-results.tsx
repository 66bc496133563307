import { Badge, Group, Pagination, Stack, Table, Text } from "@mantine/core"
import type { TaskResult } from "@nl-task/contracts"
import { useState } from "react"
import { StatusBadge } from "../parts/status.tsx"
import { useTexts } from "../text/language.tsx"
import { wordForCode } from "../text/vocabulary.ts"

const pageSize = 50

const kindOf = (result: TaskResult) => (result.errorReason ? "refused" : result.changed ? "changed" : "unchanged")

/** A result for each task, with the refusals first. */
export const BulkResults = ({ results, isDryRun }: { results: ReadonlyArray<TaskResult>; isDryRun: boolean }) => {
  const t = useTexts()
  const [page, setPage] = useState(1)
  const labels = { ...t.bulkRun, changed: isDryRun ? t.bulkRun.wouldChange : t.bulkRun.changed }
  const { refused = [], changed = [], unchanged = [] } = Object.groupBy(results, kindOf)
  const shown = [...refused, ...changed, ...unchanged].slice((page - 1) * pageSize, page * pageSize)
  const total = (color: string, label: string, { length }: ReadonlyArray<TaskResult>) => (
    <Badge size="lg" color={length > 0 ? color : "gray"}>
      {label} {t.format.count(length)}
    </Badge>
  )
  return (
    <Stack gap="xs">
      <Group gap="xs" role="status">
        {total("teal", labels.changed, changed)}
        {total("gray", labels.unchanged, unchanged)}
        {total("red", labels.refused, refused)}
      </Group>
      {results.length > 0 && (
        <Table.ScrollContainer className="panel" minWidth={0} maxHeight="14rem" type="native" tabIndex={0}>
          <Table className="table" stickyHeader>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>{t.field.task}</Table.Th>
                <Table.Th>{t.bulkRun.statusAfter}</Table.Th>
                <Table.Th>{t.bulkRun.result}</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {shown.map((result) => (
                <Table.Tr key={result.taskId}>
                  <Table.Td>{result.taskNo}</Table.Td>
                  <Table.Td>
                    <StatusBadge status={result.status} />
                  </Table.Td>
                  <Table.Td>
                    {result.errorReason ? wordForCode(t.error, result.errorReason) : labels[kindOf(result)]}
                    <Text size="xs" c="dimmed" lang="en">
                      {result.errorMessage}
                    </Text>
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      )}
      <Pagination
        size="sm"
        total={Math.ceil(results.length / pageSize)}
        value={page}
        onChange={setPage}
        getItemProps={(number) => ({ "aria-label": t.bulkRun.resultsPage(number) })}
        withControls={false}
        hideWithOnePage
      />
    </Stack>
  )
}
