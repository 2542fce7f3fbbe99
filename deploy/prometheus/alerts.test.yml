# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a stage that is gone or stuck alerts, and a short restart does not
    interval: 1m
    input_series:
      - {series: 'up{job="lakehop", pipeline="shop", stage="gone"}', values: 1 0x10}
      - {series: 'up{job="lakehop", pipeline="shop", stage="restarted"}', values: 1x5 0 0 1x5}
      - {series: 'up{job="other"}', values: 0x10}
      - {series: 'lakehop_stage_running{pipeline="shop", stage="stuck"}', values: 1 0x10}
    alert_rule_test:
      - alertname: LakehopStageDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: lakehop, pipeline: shop, stage: gone}
            exp_annotations: {summary: "shop/gone is down, stuck or not yet ready. See its log."}
          - exp_labels: {severity: critical, pipeline: shop, stage: stuck}
            exp_annotations: {summary: "shop/stuck is down, stuck or not yet ready. See its log."}

  - name: a broker that stays away alerts
    interval: 1m
    input_series:
      - {series: 'lakehop_kafka_reachable{pipeline="shop", stage="store"}', values: 1 0x10}
    alert_rule_test:
      - {alertname: LakehopKafkaUnreachable, eval_time: 4m}
      - alertname: LakehopKafkaUnreachable
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, pipeline: shop, stage: store}
            exp_annotations: {summary: "shop/store cannot reach Kafka, and waits for it."}

  - name: a growing lag alerts, and one that shrinks or only swings does not
    interval: 1m
    input_series:
      - {series: 'lakehop_lag_seconds{pipeline="shop", stage="slow"}', values: 0+30x40}
      - {series: 'lakehop_lag_seconds{pipeline="shop", stage="recovering"}', values: 3000-30x40}
      - series: 'lakehop_lag_seconds{pipeline="shop", stage="batched"}'
        values: 0+60x7 0+60x7 0+60x7 0+60x7 0+60x7
    alert_rule_test:
      - alertname: LakehopLagGrowing
        eval_time: 39m
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: shop, stage: slow}
            exp_annotations: {summary: "shop/slow is falling behind. Give it more cores or executors."}

  - name: dead letters alert while they are new, also on the first scrape
    interval: 1m
    input_series:
      - {series: 'lakehop_dead_letters_total{pipeline="shop", stage="intake", reason="type"}', values: 0x20 3x30}
      - {series: 'lakehop_dead_letters_total{pipeline="shop", stage="intake", reason="late"}', values: 0x50}
      - {series: 'lakehop_dead_letters_total{pipeline="shop", stage="store", reason="missing"}', values: _x20 1x30}
    alert_rule_test:
      - alertname: LakehopDeadLetters
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: shop, stage: intake, reason: type}
            exp_annotations: {summary: "shop/intake sets records aside (type). See: lakehop dead-letters list"}
          - exp_labels: {severity: warning, pipeline: shop, stage: store, reason: missing}
            exp_annotations: {summary: "shop/store sets records aside (missing). See: lakehop dead-letters list"}
      - {alertname: LakehopDeadLetters, eval_time: 45m}

  - name: an export that has used half of the cleaner's patience alerts
    interval: 1m
    input_series:
      - {series: 'lakehop_cleaner_hold_ratio{pipeline="shop", stage="store"}', values: 0+0.02x40}
    alert_rule_test:
      - {alertname: LakehopExporterNearCleaner, eval_time: 24m}
      - alertname: LakehopExporterNearCleaner
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: critical, pipeline: shop, stage: store}
            exp_annotations: {summary: "shop/store will soon clean commits that an export has not sent."}

  - name: a spool that is nearly full alerts
    interval: 1m
    input_series:
      - {series: 'lakehop_spool_size_bytes{pipeline="shop", stage="intake"}', values: 50x10 90x10}
      - {series: 'lakehop_spool_capacity_bytes{pipeline="shop", stage="intake"}', values: 100x21}
    alert_rule_test:
      - {alertname: LakehopSpoolFilling, eval_time: 10m}
      - alertname: LakehopSpoolFilling
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, pipeline: shop, stage: intake}
            exp_annotations: {summary: "shop/intake will soon make its senders wait."}
