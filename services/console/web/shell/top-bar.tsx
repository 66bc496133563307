import {
  ActionIcon,
  Badge,
  Button,
  Group,
  Kbd,
  Text,
  TextInput,
  ThemeIcon,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core"
import { useHotkeys } from "@mantine/hooks"
import { limits } from "@nl-task/contracts"
import { ChevronsRight, Languages, LogOut, Moon, Radio, Search, Snowflake, Sun, Unplug } from "lucide-react"
import { useRef } from "react"
import { useOverview, useSite } from "../service/queries.ts"
import { useSwitchLanguage, useTexts } from "../text/language.tsx"
import { listLink, navigate, overviewLink, type Route } from "./route.ts"

export const Brand = () => (
  <Group gap="xs" wrap="nowrap">
    <ThemeIcon size={30}>
      <ChevronsRight size="70%" strokeWidth={2.75} />
    </ThemeIcon>
    <Text fw={700} size="lg" lts="-0.02em">
      nl-task
    </Text>
  </Group>
)

export const Preferences = () => {
  const t = useTexts()
  const { toggleColorScheme } = useMantineColorScheme()
  const Scheme = useComputedColorScheme() === "dark" ? Sun : Moon
  return (
    <Group gap="xs" wrap="nowrap">
      <Button variant="default" size="xs" leftSection={<Languages size="1rem" />} onClick={useSwitchLanguage()}>
        {t.shell.otherLanguage}
      </Button>
      <ActionIcon variant="default" size={30} aria-label={t.shell.switchScheme} onClick={toggleColorScheme}>
        <Scheme size="1rem" />
      </ActionIcon>
    </Group>
  )
}

const SearchBox = () => {
  const t = useTexts()
  const input = useRef<HTMLInputElement>(null)
  useHotkeys([["/", () => input.current?.focus()]])
  return (
    <search>
      <form action={(form) => navigate(listLink({ search: (form.get("search") as string).trim() }))}>
        <TextInput
          ref={input}
          name="search"
          type="search"
          variant="filled"
          maxLength={limits.codeLength}
          aria-label={t.list.search}
          placeholder={t.shell.search}
          leftSection={<Search size="1rem" />}
          rightSection={<Kbd size="xs">/</Kbd>}
        />
      </form>
    </search>
  )
}

interface Freezing {
  isFrozen: boolean
  onFreeze: (isFrozen: boolean) => void
}

/** Freezing holds a busy list still, to read it or to aim at a row. */
const Liveness = ({ isFrozen, onFreeze }: Freezing) => {
  const t = useTexts()
  const { isSuccess, errorUpdateCount, dataUpdatedAt } = useOverview()
  const isOffline = !isSuccess && errorUpdateCount > 0
  const [color, Icon, label] = isFrozen
    ? ["yellow", Snowflake, t.shell.frozen]
    : isOffline
      ? ["red", Unplug, t.shell.offline]
      : ["teal", Radio, t.shell.live]
  return (
    <Group gap="xs" wrap="nowrap">
      <Text size="xs" c="dimmed" visibleFrom="lg">
        {dataUpdatedAt > 0 && t.shell.dataAge(t.format.time(dataUpdatedAt))}
      </Text>
      <Button
        variant="light"
        size="xs"
        color={color}
        leftSection={<Icon size="1rem" />}
        title={t.shell.freeze}
        aria-pressed={isFrozen}
        onClick={() => onFreeze(!isFrozen)}
      >
        {label}
      </Button>
    </Group>
  )
}

export const TopBar = ({ route, onSignOut, ...freezing }: { route: Route; onSignOut: () => void } & Freezing) => {
  const t = useTexts()
  const { caller, canOperate } = useSite()
  const tab = (href: string, label: string, isCurrent: boolean) => (
    <Button
      component="a"
      href={href}
      px="sm"
      variant={isCurrent ? "light" : "subtle"}
      color={isCurrent ? undefined : "gray"}
      aria-current={isCurrent ? "page" : undefined}
    >
      {label}
    </Button>
  )
  return (
    <header className="top-bar">
      <Brand />
      <Group component="nav" gap={4} aria-label={t.shell.pages}>
        {tab(overviewLink, t.shell.overview, route.page === "overview")}
        {tab(listLink(), t.shell.tasks, route.page !== "overview")}
      </Group>
      <SearchBox />
      <Group gap="xs">
        <Liveness {...freezing} />
        <Preferences />
        {caller && !canOperate && <Badge color="gray">{t.shell.readOnly}</Badge>}
        {caller && (
          <Button
            variant="default"
            size="xs"
            rightSection={<LogOut size="1rem" />}
            aria-label={`${t.shell.signOut}: ${caller}`}
            onClick={onSignOut}
          >
            {caller}
          </Button>
        )}
      </Group>
    </header>
  )
}
