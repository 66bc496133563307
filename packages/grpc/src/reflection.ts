import { type DescFile, toBinary } from "@bufbuild/protobuf"
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt"
import { type ServerDuplexStream, status } from "@grpc/grpc-js"
import type { ServerReflectionRequest, ServerReflectionResponse } from "@nl-task/contracts/standard"
import { registry } from "./registry.ts"

type Answer = ServerReflectionResponse["messageResponse"]

const withImports = (file: DescFile): Array<DescFile> => [file, ...file.dependencies.flatMap(withImports)]

const fileAnswer = (file: DescFile | undefined): Answer => {
  if (!file) return { $case: "errorResponse", value: { errorCode: status.NOT_FOUND, errorMessage: "not found" } }
  const files = [...new Set(withImports(file))]
  const fileDescriptorProto = files.map(({ proto }) => Buffer.from(toBinary(FileDescriptorProtoSchema, proto)))
  return { $case: "fileDescriptorResponse", value: { fileDescriptorProto } }
}

const answer = (services: ReadonlyArray<string>, { messageRequest: request }: ServerReflectionRequest): Answer => {
  switch (request?.$case) {
    case "listServices":
      return { $case: "listServicesResponse", value: { service: services.map((name) => ({ name })) } }
    case "fileByFilename":
      return fileAnswer(registry().getFile(request.value))
    case "fileContainingSymbol":
      // The registry knows types and services. A method or field is found through its parent.
      return fileAnswer((registry().get(request.value) ?? registry().get(request.value.replace(/\.\w+$/, "")))?.file)
    default:
      return fileAnswer(undefined)
  }
}

/** Serves reflection v1 and v1alpha, which are the same on the wire, from buf's descriptor image. */
export const reflection = (services: ReadonlyArray<string>) => ({
  serverReflectionInfo(call: ServerDuplexStream<ServerReflectionRequest, ServerReflectionResponse>) {
    call.on("data", (request: ServerReflectionRequest) => {
      const messageResponse = answer(services, request)
      call.pause()
      call.write({ validHost: request.host, originalRequest: request, messageResponse }, () => call.resume())
    })
    call.on("end", () => call.end())
  },
})
