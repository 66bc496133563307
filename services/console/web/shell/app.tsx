import { useDocumentTitle } from "@mantine/hooks"
import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query"
import { useEffect, useRef, useState } from "react"
import { ActionProvider } from "../actions/action-provider.tsx"
import { ListPage } from "../list/list-page.tsx"
import { OverviewPage } from "../overview/overview-page.tsx"
import { QueryFailure } from "../parts/loaded.tsx"
import { useLiveUpdates } from "../service/live.ts"
import { useOverview } from "../service/queries.ts"
import { endSession } from "../service/session.ts"
import { TaskPage } from "../task/task-page.tsx"
import { useTexts } from "../text/language.tsx"
import { useRoute } from "./route.ts"
import { SignIn } from "./sign-in.tsx"
import { TopBar } from "./top-bar.tsx"

const Pages = ({ onSignOut }: { onSignOut: () => void }) => {
  const t = useTexts()
  const route = useRoute()
  const overview = useOverview()
  const [isFrozen, setFrozen] = useState(false)
  useLiveUpdates(!isFrozen)

  const title = route.page === "task" ? route.idOrNo : route.page === "list" ? t.shell.tasks : t.shell.overview
  const calls = overview.data ? overview.data.attentionCount + overview.data.noticeCount : 0
  useDocumentTitle(`${calls > 0 ? `(${calls}) ` : ""}${title} · nl-task`)

  // As after a page load, a keyboard or screen reader goes on from the top of the new page.
  const main = useRef<HTMLElement>(null)
  const place = route.page === "task" ? route.idOrNo : route.page
  useEffect(() => {
    main.current?.focus({ preventScroll: true })
    scrollTo(0, 0)
  }, [place])

  return (
    <ActionProvider>
      <TopBar route={route} isFrozen={isFrozen} onFreeze={setFrozen} onSignOut={onSignOut} />
      <main className="page" ref={main} tabIndex={-1}>
        <QueryFailure query={overview} />
        {route.page === "overview" && <OverviewPage />}
        {route.page === "list" && <ListPage criteria={route.criteria} />}
        {route.page === "task" && <TaskPage key={route.idOrNo} idOrNo={route.idOrNo} />}
      </main>
    </ActionProvider>
  )
}

/** Each sign-in has a cache of its own, so nothing that one token read is shown to the next. */
const Session = ({ onEnd }: { onEnd: () => void }) => {
  const [client] = useState(
    () =>
      new QueryClient({
        queryCache: new QueryCache({ onError: ({ reason }) => reason === "UNAUTHENTICATED" && onEnd() }),
        defaultOptions: {
          // Live updates do the retrying. A browser that is "offline" may still reach a service on the same machine.
          queries: { retry: false, staleTime: 1000, gcTime: 60_000, networkMode: "always", retryOnMount: false },
          mutations: { networkMode: "always" },
        },
      }),
  )
  return (
    <QueryClientProvider client={client}>
      <Pages onSignOut={onEnd} />
    </QueryClientProvider>
  )
}

export const App = () => {
  const [needsToken, setNeedsToken] = useState(false)
  const onEnd = () => {
    endSession()
    setNeedsToken(true)
  }
  return needsToken ? <SignIn onSignedIn={() => setNeedsToken(false)} /> : <Session onEnd={onEnd} />
}
