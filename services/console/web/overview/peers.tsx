import { Anchor, Badge, Box, Table, Text } from "@mantine/core"
import { type GetOverviewResponse, type Peer, PeerHealth } from "@nl-task/contracts"
import { ActionButton } from "../actions/action-provider.tsx"
import type { Action } from "../actions/action.ts"
import { Panel } from "../parts/panel.tsx"
import { gateway } from "../service/gateway.ts"
import { listLink } from "../shell/route.ts"
import { useTexts } from "../text/language.tsx"
import { wordFor } from "../text/vocabulary.ts"

const healthColors = { UP: "teal", FAILING: "red" }

const PeerRows = ({ peer, isOwner }: { peer: Peer; isOwner: boolean }) => {
  const t = useTexts()
  const isFailing = peer.health === PeerHealth.FAILING
  const retry: Action = {
    title: t.overview.retryCallbacks,
    consequence: t.overview.retryCallbacksConsequence,
    subject: peer.name,
    run: async (audit) => {
      const { count } = await gateway.retryCallbacks({ ownerService: peer.name, ...audit })
      return t.overview.callbacksDue(t.format.count(count))
    },
  }
  return (
    <>
      <Table.Tr style={{ borderTop: "1px solid var(--line)" }}>
        <Table.Td>
          <Anchor href={listLink({ [isOwner ? "ownerService" : "externalSystem"]: peer.name })} inherit fw={600}>
            {peer.name}
          </Anchor>
          <Text size="xs" c="dimmed" textWrap="nowrap">
            {isOwner ? t.field.owner : t.field.system} · {peer.kind}
          </Text>
        </Table.Td>
        <Table.Td>
          <Badge color={wordFor(healthColors, PeerHealth, peer.health) ?? "gray"} miw="max-content">
            {wordFor(t.health, PeerHealth, peer.health) ?? t.overview.notCalled}
          </Badge>
        </Table.Td>
        <Table.Td ta="end">{t.format.count(peer.openTasks)}</Table.Td>
        <Table.Td ta="end">{t.format.count(peer.backlog)}</Table.Td>
        <Table.Td w="8rem" ta="end" py={0}>
          {isOwner && peer.backlog > 0 && <ActionButton action={retry} size="compact-xs" />}
        </Table.Td>
      </Table.Tr>
      {isFailing && (
        <Table.Tr>
          <Table.Td colSpan={5} pt={0}>
            <Text size="xs" c="red" lineClamp={2} title={peer.lastError} style={{ overflowWrap: "anywhere" }}>
              {t.format.time(peer.lastFailureAt)} · {peer.lastError}
            </Text>
          </Table.Td>
        </Table.Tr>
      )}
    </>
  )
}

export const Peers = ({ overview }: { overview: GetOverviewResponse }) => {
  const { overview: t } = useTexts()
  return (
    <Panel title={t.peers}>
      <Box style={{ overflowX: "auto" }}>
        <Table className="table" withRowBorders={false} verticalSpacing={6}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th pt={0}>{t.name}</Table.Th>
              <Table.Th pt={0}>{t.health}</Table.Th>
              {[t.open, t.backlog].map((label) => (
                <Table.Th key={label} pt={0} ta="end">
                  {label}
                </Table.Th>
              ))}
              <Table.Td />
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {overview.owners.map((peer) => (
              <PeerRows key={peer.name} peer={peer} isOwner />
            ))}
          </Table.Tbody>
          <Table.Tbody>
            {overview.externalSystems.map((peer) => (
              <PeerRows key={peer.name} peer={peer} isOwner={false} />
            ))}
          </Table.Tbody>
        </Table>
      </Box>
    </Panel>
  )
}
