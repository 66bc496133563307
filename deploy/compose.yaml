# PostgreSQL, Pulsar and Redis for an nl-task and owners on this host. See docs/deployment.md.
name: nl-task

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: nl_task
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nl_task]
      interval: 5s
      start_period: 30s

  # It has no authentication, so its port must stay on loopback.
  pulsar:
    image: apachepulsar/pulsar:4.2.4
    restart: unless-stopped
    command: bin/pulsar standalone --no-functions-worker --no-stream-storage --advertised-address 127.0.0.1
    environment:
      PULSAR_MEM: -Xmx512m -XX:MaxDirectMemorySize=512m
    ports: ["127.0.0.1:6650:6650"]
    volumes: ["pulsar:/pulsar/data"]
    healthcheck:
      test: [CMD, bin/pulsar-admin, brokers, healthcheck]
      interval: 30s
      start_period: 60s

  # The owners' markers only save work, so they are not kept on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?choose a password}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?choose a password}
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  postgres:
  pulsar:
