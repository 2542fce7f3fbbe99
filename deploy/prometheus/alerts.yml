groups:
  - name: lakehop
    rules:
      - alert: LakehopStageDown
        expr: up{job="lakehop"} == 0 or lakehop_stage_running == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }}/{{ $labels.stage }} is down, stuck or not yet ready. See its log."

      - alert: LakehopKafkaUnreachable
        expr: lakehop_kafka_reachable == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }}/{{ $labels.stage }} cannot reach Kafka, and waits for it."

      - alert: LakehopLagGrowing
        # The lag of a stage with a long "every" rises and falls, so the low points are compared.
        expr: >
          min_over_time(lakehop_lag_seconds[10m]) > 120
          and min_over_time(lakehop_lag_seconds[10m]) > min_over_time(lakehop_lag_seconds[10m] offset 10m)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}/{{ $labels.stage }} is falling behind. Give it more cores or executors."

      - alert: LakehopDeadLetters
        # The second part catches those that came before a new process was first scraped.
        expr: >
          increase(lakehop_dead_letters_total[15m]) > 0
          or (lakehop_dead_letters_total > 0 unless lakehop_dead_letters_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}/{{ $labels.stage }} sets records aside ({{ $labels.reason }}). See: lakehop dead-letters list"

      - alert: LakehopExporterNearCleaner
        expr: lakehop_cleaner_hold_ratio > 0.5
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pipeline }}/{{ $labels.stage }} will soon clean commits that an export has not sent."

      - alert: LakehopSpoolFilling
        expr: lakehop_spool_size_bytes / lakehop_spool_capacity_bytes > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pipeline }}/{{ $labels.stage }} will soon make its senders wait."
