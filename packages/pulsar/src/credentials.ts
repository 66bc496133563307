import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Effect, type Scope } from "effect"
import type { ClientConfigBase } from "pulsar-client"
import type { Addon } from "./addon.ts"
import { type PulsarError, toPulsarError } from "./pulsar-error.ts"

export interface Credentials {
  /** A JWT for the broker's token authentication. */
  readonly token?: string | undefined
  /** PEM texts, for a pulsar+ssl:// URL. Without `ca`, the usual roots are trusted. */
  readonly tls?: { readonly [Part in "ca" | "cert" | "key"]?: string | undefined } | undefined
}

/** The client reads PEM from files alone, and again at each connection. Only this user can enter the folder. */
const asFile = Effect.fnUntraced(function* (pem: string | undefined) {
  if (pem === undefined) return undefined
  const folder = yield* Effect.acquireRelease(
    Effect.try({ try: () => mkdtempSync(join(tmpdir(), "nl-task-pulsar-")), catch: toPulsarError }),
    (made) => Effect.sync(() => rmSync(made, { recursive: true, force: true })),
  )
  const path = join(folder, "tls.pem")
  yield* Effect.try({ try: () => writeFileSync(path, pem, { mode: 0o600 }), catch: toPulsarError })
  return path
})

export const securityOf = Effect.fnUntraced(function* (
  addon: Addon,
  { token, tls }: Credentials,
): Effect.fn.Return<ClientConfigBase, PulsarError, Scope.Scope> {
  const certificatePath = yield* asFile(tls?.cert)
  const privateKeyPath = yield* asFile(tls?.key)
  const byCertificate = () =>
    certificatePath && privateKeyPath ? new addon.AuthenticationTls({ certificatePath, privateKeyPath }) : undefined
  return {
    authentication: token === undefined ? byCertificate() : new addon.AuthenticationToken({ token }),
    tlsTrustCertsFilePath: yield* asFile(tls?.ca),
    tlsCertificateFilePath: certificatePath,
    tlsPrivateKeyFilePath: privateKeyPath,
    // Off by default, which would accept any certificate of the same CA.
    tlsValidateHostname: true,
    tlsAllowInsecureConnection: false,
  }
})
