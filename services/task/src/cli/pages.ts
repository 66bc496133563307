import { Effect, Option, Stream } from "effect"

/** The replies of a paged call. Only the token says whether more follow: a page may be short, or empty. */
export const pages = <Page extends { readonly nextPageToken: string }, E>(
  call: (pageToken: string) => Effect.Effect<Page, E>,
): Stream.Stream<Page, E> =>
  Stream.paginate("", (pageToken) =>
    Effect.map(call(pageToken), (page) => [
      [page],
      page.nextPageToken ? Option.some(page.nextPageToken) : Option.none(),
    ]),
  )
