import { Alert, Center, Loader, Text } from "@mantine/core"
import type { UseQueryResult } from "@tanstack/react-query"
import { CircleAlert } from "lucide-react"
import { type ReactNode, useState } from "react"
import type { CallError } from "../service/gateway.ts"
import { useOverview } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"
import { wordForCode } from "../text/vocabulary.ts"

/** The reason in the user's language, then the service's own words, which are English. */
export const Failure = ({ error, children }: { error: CallError; children?: ReactNode }) => {
  const t = useTexts()
  return (
    <Alert color="red" icon={<CircleAlert />} title={wordForCode(t.error, error.reason)}>
      {children}
      {error.message && (
        <Text size="sm" lang="en">
          {error.message}
        </Text>
      )}
    </Alert>
  )
}

/** A query that has no data forgets its error while it tries again, which would make the message flicker. */
const useLastingError = ({ error, isSuccess, errorUpdateCount }: UseQueryResult) => {
  const [last, setLast] = useState(error)
  if (error && error !== last) setLast(error)
  return isSuccess || errorUpdateCount === 0 ? null : (error ?? last)
}

/** Why a query fails, if it does, and how old the data is that stays on the screen. */
export const QueryFailure = ({ query }: { query: UseQueryResult }) => {
  const t = useTexts()
  const error = useLastingError(query)
  const hasData = query.data !== undefined
  return error && <Failure error={error}>{hasData && t.shell.stale(t.format.dateTime(query.dataUpdatedAt))}</Failure>
}

/** Draws a query's data. Without any, it draws the error or a spinner, and never what could pass for "nothing". */
export const Loaded = <Data,>({
  query,
  children,
}: {
  query: UseQueryResult<Data>
  children: (data: Data) => ReactNode
}) => {
  const t = useTexts()
  const isSaidAtTheTop = useOverview().isError && query.data !== undefined
  return (
    <>
      {!isSaidAtTheTop && <QueryFailure query={query} />}
      {query.data !== undefined && children(query.data)}
      {query.data === undefined && query.errorUpdateCount === 0 && <Spinner label={t.shell.loading} />}
    </>
  )
}

export const Spinner = ({ label }: { label: string }) => (
  <Center p="xl" flex={1} role="status" aria-label={label}>
    <Loader size="sm" />
  </Center>
)
