version: v2
clean: true
plugins:
  - local: [bun, node_modules/ts-proto/protoc-gen-ts_proto]
    out: packages/contracts/src/generated
    strategy: all
    opt:
      - outputServices=grpc-js
      - outputClientImpl=false
      - env=node
      - esModuleInterop=true
      - importSuffix=.ts
      - oneof=unions-value
      - useExactTypes=false
      - forceLong=string
      - stringEnums=true
      - enumsAsLiterals=true
      - removeEnumPrefix=true
      - exportCommonSymbols=false
      - annotateFilesWithVersion=false
      # Node needs an extension, and ts-proto warns of ".ts".
      - Mgoogle/protobuf/struct.proto=./../struct.js
