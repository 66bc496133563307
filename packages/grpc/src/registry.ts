import {
  createFileRegistry,
  type DescMessage,
  type DescMethod,
  type FileRegistry,
  fromBinary,
} from "@bufbuild/protobuf"
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt"
import * as contract from "@nl-task/contracts"
import { imageBase64 } from "@nl-task/contracts/standard"

let parsed: FileRegistry | undefined

/** The descriptors of the contract, parsed on first use to keep the start quick. */
export const registry = (): FileRegistry =>
  (parsed ??= createFileRegistry(fromBinary(FileDescriptorSetSchema, Buffer.from(imageBase64, "base64"))))

/** `path` is "/package.Service/Method", of a generated definition. */
export const describeMethod = (path: string): DescMethod => {
  const [, service = "", name] = path.split("/")
  const method = registry()
    .getService(service)
    ?.methods.find((candidate) => candidate.name === name)
  if (!method) throw new Error(`The descriptor image lacks ${path}; run "bun run generate"`)
  return method
}

/** What ts-proto has generated for a message of the contract. */
export const jsonCodecOf = ({ name }: DescMessage) =>
  Reflect.get(contract, name) as { fromJSON: (json: unknown) => unknown; toJSON: (message: unknown) => unknown }
