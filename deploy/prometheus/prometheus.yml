global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: lakehop
    # A stage labels its own metrics. The labels below name it in "up", also when it is down.
    honor_labels: true
    static_configs:
      - {targets: ["ingest-service:8080"], labels: {pipeline: shop, stage: intake}}
      - {targets: ["aggregate-service:8080"], labels: {pipeline: shop, stage: revenue}}
      - {targets: ["lake-writer:8080"], labels: {pipeline: shop, stage: store}}
      - {targets: ["incremental-exporter:8080"], labels: {pipeline: shop, stage: feed}}
