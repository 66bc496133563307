# From the repository's root: docker build --file deploy/Dockerfile --tag nl-task .
FROM oven/bun:1.5.0 AS build
WORKDIR /src
COPY . .
RUN bun run build

# Its install script downloads Apache's prebuilt addon.
FROM node:22-bookworm-slim AS addon
RUN npm install --prefix /opt/nl-task pulsar-client@1.18.0

FROM debian:bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates curl \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/nl-task nl-task
COPY --from=addon /opt/nl-task/node_modules /opt/nl-task/node_modules
COPY --from=build /src/dist/nl-task /src/dist/LICENSE /src/dist/THIRD-PARTY-NOTICES.txt /opt/nl-task/

USER 10001:10001
# Holds nl-task.yaml, and the SQLite file if there is one.
WORKDIR /var/lib/nl-task
VOLUME /var/lib/nl-task
# On these addresses nl-task refuses to start without tokens.
ENV PATH=/opt/nl-task:$PATH NL_TASK_GRPC_LISTEN=0.0.0.0:50051 NL_TASK_HTTP_LISTEN=0.0.0.0:8080
EXPOSE 50051 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["nl-task"]
CMD ["serve"]
