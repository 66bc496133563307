# The environment sets any of these: NL_OWNER_TOKEN, SPRING_DATASOURCE_URL, and so on.
nl:
  owner:
    name: LMS
    # No default. The same as owners.LMS.token in nl-task's configuration.
    token:
    grpc:
      address: 127.0.0.1
      port: 50061
    # Set the URL to consume the mq channel.
    # pulsar:
    #   url: pulsar://127.0.0.1:6650
    task-service:
      target: 127.0.0.1:50051
      token:

server:
  address: 127.0.0.1
  port: 8082

spring:
  datasource:
    url: jdbc:postgresql://127.0.0.1:5432/lms
  sql:
    init:
      mode: always
      schema-locations: classpath:inbox.postgres.sql, classpath:stock.sql
  transaction:
    default-timeout: 30s
  data:
    redis:
      url: redis://127.0.0.1:6379
      # The marker only saves work, so a Redis that is down must not hold callbacks up for long.
      timeout: 2s
      connect-timeout: 2s
      repositories:
        enabled: false
