# A site whose owners are called back through Pulsar. docs/configuration.md lists every key.
nl:
  task:
    callback-type: mq # mq, grpc or feign
    database: sqlite:../data/tasks.db # or postgres://…; a relative path starts at this file
    grpc: { listen: "127.0.0.1:50051" }
    http: { listen: "127.0.0.1:8080" }
    pulsar: { url: "pulsar://127.0.0.1:6650" }
    owners:
      LMS:
        target: "127.0.0.1:50061" # its TaskCommonService
        handlers: [LMS_TWO_IN_TASK]
      WMS:
        target: "127.0.0.1:50062"
        handlers: [WMS_OUTBOUND_TASK]
    external-systems:
      ACS: { driver: http, url: "http://127.0.0.1:8090" }
