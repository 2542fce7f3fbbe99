# The pipeline file, as text. Give your own with: --set-file pipeline=pipeline.yaml
# Each of its stages becomes a StatefulSet. Relative paths lie on the shared volume.
pipeline: |
  name: shop
  kafka:
    bootstrap.servers: ${KAFKA}

  topics:
    orders:
      key: [order_id]
      columns:
        order_id: bigint
        region: string
        order_status: string not null
        amount: decimal(12,2)
        update_time: timestamp

  ingest:
    intake:
      from: {listen: '0.0.0.0:9999', format: json}
      to: {topic: orders}

  aggregate:
    revenue:
      from: {topic: orders}
      watermark: {column: update_time, delay: 10m}
      sql: |
        SELECT window(update_time, '1 hour') AS hour, region, sum(amount) AS revenue
        FROM orders WHERE order_status = 'paid' GROUP BY 1, 2
      to: {topic: revenue}

  write:
    store:
      from: {topic: orders}
      to: {hudi: lake/orders, order_by: update_time, partition_by: [region]}

  export:
    feed:
      from: {hudi: lake/orders}
      to: {topic: order_changes}

# A stage runs the image REPOSITORY/SERVICE:TAG, as built from deploy/Dockerfile.
image:
  repository: lakehop
  tag: ""  # The chart's appVersion if empty.
  pullPolicy: IfNotPresent
  pullSecrets: []

# The volume that all stages and executors mount. Turn it off if every path is a URI such as s3a://.
shared:
  enabled: true
  existingClaim: ""
  size: 50Gi
  storageClass: ""
  accessMode: ReadWriteMany

# One ServiceMonitor for each stage, where the cluster has the Prometheus operator.
serviceMonitor:
  enabled: true
  interval: 15s
  labels: {}

# A pod with the whole command line, for status, audit and sql.
tools:
  enabled: false

# What a stage gets unless its entry under "stages" says otherwise.
defaults:
  # More than one is only for an ingest that listens on a socket.
  replicas: 1
  # The CPU limit is also the number of tasks that a stage without executors runs at once.
  resources:
    requests: {cpu: "1", memory: 3Gi}
    limits: {cpu: "2", memory: 3Gi}
  # The stage's own volume, for its checkpoint or spool.
  storage:
    size: 10Gi
    storageClass: ""
  # Variables for ${NAME} in the pipeline, and the Secrets whose keys become variables.
  env:
    KAFKA: kafka:9092
    LAKEHOP_LOG_FORMAT: json
  secrets: []
  # Secrets that appear as files in /secrets/NAME, such as a trust store.
  secretFiles: []
  javaOptions: ""
  stuckAfter: 15m
  # The Service of an ingest that listens.
  serviceType: ClusterIP
  serviceAccountAnnotations: {}
  nodeSelector: {}
  tolerations: []
  # With max above 0, tasks run in executor pods, whose number follows the stage's lag.
  executors:
    min: 1
    max: 0
    cores: 2
    memory: 2g
    memoryOverhead: 1g
    growAfter: 15s
    shrinkAfter: 2m
  # KEDA stops the stage when it has been idle for cooldownSeconds, and starts it when input waits.
  keda:
    enabled: false
    pollSeconds: 15
    cooldownSeconds: 600
    # A TriggerAuthentication, for a broker with SASL or TLS.
    authentication: ""

# Settings of single stages, by name. For example:
#   intake: {replicas: 3}
#   store: {executors: {max: 8}, secrets: [s3-keys]}
stages: {}
