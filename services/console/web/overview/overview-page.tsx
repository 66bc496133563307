import { Stack, VisuallyHidden } from "@mantine/core"
import { Spinner } from "../parts/loaded.tsx"
import { useOverview } from "../service/queries.ts"
import { useTexts } from "../text/language.tsx"
import { Attention } from "./attention.tsx"
import { Figures } from "./figures.tsx"
import { Pauses } from "./pauses.tsx"
import { Peers } from "./peers.tsx"
import { States } from "./states.tsx"
import { ThroughputChart } from "./throughput.tsx"

export const OverviewPage = () => {
  const t = useTexts()
  const { data: overview, errorUpdateCount } = useOverview()
  // The overview's error stands above every page.
  if (!overview) return errorUpdateCount === 0 && <Spinner label={t.shell.loading} />
  return (
    <>
      <VisuallyHidden component="h1">{t.shell.overview}</VisuallyHidden>
      <div className="columns">
        <Attention overview={overview} />
        <Stack>
          <Figures overview={overview} />
          <Pauses pauses={overview.pauses} />
        </Stack>
      </div>
      <States counts={overview.statuses} />
      <div className="columns">
        <ThroughputChart minutes={overview.throughput} />
        <Peers overview={overview} />
      </div>
    </>
  )
}
