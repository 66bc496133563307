import { $ } from "bun"

/** A new authority in `folder`, and a certificate from it for localhost and 127.0.0.1, good for servers and clients. */
export const makeCertificates = async (folder: string, name = "site") => {
  const file = (suffix: string) => `${folder}/${name}-${suffix}.pem`
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2"]
  await $`openssl req -x509 ${key} -subj /CN=${name}-ca -keyout ${file("ca-key")} -out ${file("ca")}`.quiet()
  const leaf = ["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
  await $`openssl req -x509 ${key} -subj /CN=localhost ${leaf} -CA ${file("ca")} -CAkey ${file("ca-key")} -keyout ${file("key")} -out ${file("cert")}`.quiet()
  const read = (suffix: string) => Bun.file(file(suffix)).text()
  return { ca: await read("ca"), cert: await read("cert"), key: await read("key"), file }
}
