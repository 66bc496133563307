import { Button, Checkbox, Text } from "@mantine/core"
import { BulkAction, type TaskFilter, type TaskResult } from "@nl-task/contracts"
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query"
import { useState } from "react"
import type { Audit } from "../actions/action.ts"
import { AuditForm } from "../actions/audit-form.tsx"
import { Dialog } from "../actions/dialog.tsx"
import { Failure, Spinner } from "../parts/loaded.tsx"
import { gateway, pagesOf } from "../service/gateway.ts"
import { refresh } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"
import type { Vocabulary } from "../text/vocabulary.ts"
import { BulkResults } from "./bulk-results.tsx"

export type BulkName = keyof Vocabulary["bulk"]
type Request = Parameters<typeof gateway.actOnTasks>[0]

const run = (request: Request) => pagesOf((pageToken) => gateway.actOnTasks({ ...request, pageToken }))

/** Gives the request to make in earnest. It ends at this moment, so a task created after the dry run is left alone. */
const rehearse = async ({ filter, ...rest }: Request) => {
  const { now = new Date() } = await gateway.getOverview({})
  const createdBefore = filter?.createdBefore && filter.createdBefore < now ? filter.createdBefore : now
  const request = { ...rest, filter: { ...filter, createdBefore } }
  const pages = await Array.fromAsync(run({ ...request, dryRun: true }))
  return { request, results: pages.flatMap(({ results }) => results) }
}

interface BulkDialogProps {
  name: BulkName
  filter: Partial<TaskFilter>
  onClose: () => void
}

export const BulkDialog = ({ name, filter, onClose }: BulkDialogProps) => {
  const t = useTexts()
  const client = useQueryClient()
  const [orderIsDead, setOrderIsDead] = useState(false)
  const wanted = { action: BulkAction[name], filter, orderIsDead }
  // "static" keeps live updates away: the operator agrees to the list that was shown.
  const dryRun = useQuery({
    queryKey: ["dry-run", wanted],
    queryFn: () => rehearse(wanted),
    staleTime: "static",
    gcTime: 0,
  })
  const [done, setDone] = useState<ReadonlyArray<TaskResult>>([])
  const apply = useMutation({
    mutationFn: async (request: Request & Audit) => {
      for await (const { results } of run(request)) setDone((earlier) => [...earlier, ...results])
    },
    onSettled: () => void refresh(client),
  })
  const changes = dryRun.data?.results.filter(({ changed }) => changed).length ?? 0
  const isDangerous = name === "CANCEL" || orderIsDead

  const outcome = (
    <>
      {apply.error && <Failure error={apply.error}>{t.bulkRun.incomplete}</Failure>}
      <BulkResults results={done} isDryRun={false} />
      <Button ms="auto" onClick={onClose} loading={apply.isPending}>
        {t.shell.close}
      </Button>
    </>
  )
  const proposal = (
    <AuditForm
      submitLabel={t.bulkRun.apply(t.format.count(changes))}
      isDangerous={isDangerous}
      isDisabled={changes === 0}
      isPending={apply.isPending}
      error={apply.error}
      onSubmit={(audit) => dryRun.data && apply.mutate({ ...dryRun.data.request, ...audit })}
      onBack={onClose}
    >
      {name === "RETRY" && (
        <Checkbox
          label={t.action.attestAll}
          checked={orderIsDead}
          onChange={(event) => setOrderIsDead(event.currentTarget.checked)}
        />
      )}
      <Text size="sm" fw={600}>
        {t.bulkRun.dryRun}
      </Text>
      {dryRun.isPending && <Spinner label={t.shell.loading} />}
      {dryRun.error && <Failure error={dryRun.error} />}
      {dryRun.data && <BulkResults results={dryRun.data.results} isDryRun />}
    </AuditForm>
  )
  return (
    <Dialog {...t.bulk[name]} size="44rem" isDangerous={isDangerous} isBusy={apply.isPending} onClose={onClose}>
      {apply.isSuccess || done.length > 0 ? outcome : proposal}
    </Dialog>
  )
}
