# One image for each service. From the root of the checkout:
#   docker build -f deploy/Dockerfile --target lake-writer -t lakehop/lake-writer:0.1.0 .

FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -ntp -Dmaven.test.skip package \
 && for archive in */target/*.tar cli/target/*.tar.gz; do \
      module=${archive%%/*} \
      && mkdir -p "/programs/$module" \
      && tar -xf "$archive" -C "/programs/$module" --strip-components=1 || exit 1; \
    done

FROM eclipse-temurin:25-jre-noble AS base
# curl is for health checks. A new volume takes its owner from the folder that it is mounted on.
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl \
 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 lakehop \
 && useradd --uid 10001 --gid 10001 --home-dir /tmp lakehop \
 && install -d -o 10001 -g 10001 /pipeline/.lakehop /pipeline/lake
ENV PATH=/opt/lakehop/bin:$PATH
USER 10001:10001
WORKDIR /pipeline
EXPOSE 8080

FROM base AS ingest-service
COPY --from=build /programs/ingest-service /opt/lakehop
ENTRYPOINT ["/opt/lakehop/bin/ingest-service"]

FROM base AS aggregate-service
COPY --from=build /programs/aggregate-service /opt/lakehop
ENTRYPOINT ["/opt/lakehop/bin/aggregate-service"]

FROM base AS lake-writer
COPY --from=build /programs/lake-writer /opt/lakehop
ENTRYPOINT ["/opt/lakehop/bin/lake-writer"]

FROM base AS incremental-exporter
COPY --from=build /programs/incremental-exporter /opt/lakehop
ENTRYPOINT ["/opt/lakehop/bin/incremental-exporter"]

# The whole command line, for status, audit, sql and reset.
FROM base AS lakehop
COPY --from=build /programs/cli /opt/lakehop
ENTRYPOINT ["/opt/lakehop/bin/lakehop"]
