import { $ } from "bun"
import { temporaryFolder } from "./servers.ts"

/** A new CA, with a server certificate for `hosts` and a client certificate, as PEM texts. */
export const makeCertificates = async (hosts = "DNS:localhost") => {
  await using folder = await temporaryFolder()
  const issue = async (name: string, ...more: Array<string>) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`]
    await $`openssl req -x509 ${key} -out ${name}.pem -days 2 -subj /CN=${name} ${more}`.cwd(folder.path).quiet()
    const read = (extension: string) => Bun.file(`${folder.path}/${name}.${extension}`).text()
    return { cert: await read("pem"), key: await read("key") }
  }
  const signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
  return {
    ca: (await issue("ca")).cert,
    server: await issue("server", ...signed, "-addext", `subjectAltName=${hosts}`),
    client: await issue("client", ...signed),
  }
}
