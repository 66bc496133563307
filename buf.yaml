version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD, COMMENT_SERVICE, COMMENT_RPC]
      ignore_only:
        # Every callback channel carries the one message TaskCallback.
        RPC_REQUEST_RESPONSE_UNIQUE: [proto/nl/task/v1/task_common_service.proto]
        RPC_REQUEST_STANDARD_NAME: [proto/nl/task/v1/task_common_service.proto]
    breaking:
      use: [FILE]
  # Health, reflection and error details, as the gRPC authors and Google publish them (Apache-2.0).
  - path: packages/contracts/standard
    lint:
      ignore: [packages/contracts/standard]
