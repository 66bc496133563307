import { Button, Center, Group, PasswordInput, Stack, Text, Title } from "@mantine/core"
import { useDocumentTitle } from "@mantine/hooks"
import { useActionState } from "react"
import { Failure } from "../parts/loaded.tsx"
import { type CallError, gateway } from "../service/gateway.ts"
import { keepToken } from "../service/session.ts"
import { useTexts } from "../text/language.tsx"
import { Brand, Preferences } from "./top-bar.tsx"

export const SignIn = ({ onSignedIn }: { onSignedIn: () => void }) => {
  const t = useTexts()
  useDocumentTitle(`${t.signIn.title} · nl-task`)
  const [error, signIn, isPending] = useActionState((_: CallError | null, form: FormData) => {
    const token = (form.get("token") as string).trim()
    const accept = () => {
      keepToken(token)
      onSignedIn()
      return null
    }
    return gateway.getOverview({}, { token }).then(accept, (refusal: CallError) => refusal)
  }, null)

  return (
    <Center component="main" mih="100dvh" p="md">
      <form className="panel" action={signIn}>
        <Stack p="xl" w="26rem" maw="100%">
          <Group justify="space-between">
            <Brand />
            <Preferences />
          </Group>
          <Title fz="h3" mt="sm">
            {t.signIn.title}
          </Title>
          <Text size="sm" c="dimmed">
            {t.signIn.lead}
          </Text>
          {/* A header can carry nothing but ASCII. */}
          <PasswordInput name="token" label={t.signIn.token} pattern="\s*[!-~]+\s*" required autoFocus />
          {error && <Failure error={error} />}
          <Button type="submit" loading={isPending}>
            {t.signIn.title}
          </Button>
        </Stack>
      </form>
    </Center>
  )
}
