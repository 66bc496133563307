import { Box, Stack, Text, ThemeIcon, Title } from "@mantine/core"
import { type ReactNode, useId } from "react"

interface PanelProps {
  title: string
  badge?: ReactNode
  aside?: ReactNode
  children: ReactNode
}

export const Panel = ({ title, badge, aside, children }: PanelProps) => {
  const id = useId()
  return (
    <section className="panel" aria-labelledby={id}>
      <header>
        <Title order={2} fz="0.9375rem" id={id}>
          {title}
        </Title>
        {badge}
        <Box ms="auto">{aside}</Box>
      </header>
      {children}
    </section>
  )
}

export const Empty = (props: { icon: ReactNode; color: string; title: string; detail: string }) => (
  <Stack align="center" justify="center" gap={4} flex={1} p="xl" ta="center">
    <ThemeIcon variant="light" color={props.color} size={48} radius="xl" mb={6}>
      {props.icon}
    </ThemeIcon>
    <Text fw={600}>{props.title}</Text>
    <Text size="sm" c="dimmed">
      {props.detail}
    </Text>
  </Stack>
)

/** A message exactly as it arrived, folded away. */
export const Verbatim = ({ label, text, open }: { label: string; text: string; open?: boolean }) => (
  <details className="verbatim" open={open}>
    <summary>{label}</summary>
    <pre tabIndex={0}>{text}</pre>
  </details>
)
