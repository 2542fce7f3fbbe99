# Kafka, the shop pipeline's four services, Prometheus and Grafana:
#   docker compose -f deploy/compose/compose.yaml up --build --wait
name: lakehop

x-build: &build
  context: ../..
  dockerfile: deploy/Dockerfile

x-program: &program
  environment:
    KAFKA: kafka:19092
    JAVA_OPTS: -Xmx1g
  depends_on:
    kafka: {condition: service_healthy}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-health: &health
  interval: 5s
  timeout: 10s
  retries: 5
  start_period: 2m

x-stage: &stage
  <<: *program
  restart: unless-stopped
  # A stage gets a minute to finish its batch.
  stop_grace_period: 75s
  healthcheck:
    <<: *health
    test: [CMD, curl, -fsS, "http://127.0.0.1:8080/readyz", "http://127.0.0.1:8080/healthz", --fail-early]

services:
  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # With no replica, only a sync makes an acknowledged record safe.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    healthcheck:
      <<: *health
      interval: 30s
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "127.0.0.1:19092"]

  ingest-service:
    <<: *stage
    image: lakehop/ingest-service:0.1.0
    build: {<<: *build, target: ingest-service}
    command: [-f, /pipeline/pipeline.yaml, --http, "0.0.0.0:8080", intake]
    ports: ["127.0.0.1:9999:9999", "127.0.0.1:8481:8080"]
    volumes:
      - ./pipeline.yaml:/pipeline/pipeline.yaml:ro
      - state:/pipeline/.lakehop

  aggregate-service:
    <<: *stage
    image: lakehop/aggregate-service:0.1.0
    build: {<<: *build, target: aggregate-service}
    command: [-f, /pipeline/pipeline.yaml, --http, "0.0.0.0:8080", revenue]
    ports: ["127.0.0.1:8482:8080"]
    volumes:
      - ./pipeline.yaml:/pipeline/pipeline.yaml:ro
      - state:/pipeline/.lakehop

  lake-writer:
    <<: *stage
    image: lakehop/lake-writer:0.1.0
    build: {<<: *build, target: lake-writer}
    command: [-f, /pipeline/pipeline.yaml, --http, "0.0.0.0:8080", store]
    ports: ["127.0.0.1:8483:8080"]
    volumes:
      - ./pipeline.yaml:/pipeline/pipeline.yaml:ro
      - state:/pipeline/.lakehop
      - lake:/pipeline/lake

  incremental-exporter:
    <<: *stage
    image: lakehop/incremental-exporter:0.1.0
    build: {<<: *build, target: incremental-exporter}
    command: [-f, /pipeline/pipeline.yaml, --http, "0.0.0.0:8080", feed]
    ports: ["127.0.0.1:8484:8080"]
    volumes:
      - ./pipeline.yaml:/pipeline/pipeline.yaml:ro
      - state:/pipeline/.lakehop
      - lake:/pipeline/lake

  # Not started by "up": docker compose run --rm lakehop status
  lakehop:
    <<: *program
    profiles: [tools]
    image: lakehop/lakehop:0.1.0
    build: {<<: *build, target: lakehop}
    volumes:
      - ./pipeline.yaml:/pipeline/pipeline.yaml:ro
      - state:/pipeline/.lakehop
      - lake:/pipeline/lake

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ../prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    depends_on:
      prometheus: {condition: service_healthy}
    ports: ["127.0.0.1:3000:3000"]
    environment:
      # Anyone on this machine may look, and there is no account with a known password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/overview.json
    volumes:
      - ../grafana/provisioning:/etc/grafana/provisioning:ro
      - ../grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]

volumes:
  kafka:
  state:
  lake:
  prometheus:
  grafana:
