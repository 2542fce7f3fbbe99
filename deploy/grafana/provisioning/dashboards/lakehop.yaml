apiVersion: 1
providers:
  - name: lakehop
    folder: Lakehop
    type: file
    options:
      path: /etc/grafana/dashboards
