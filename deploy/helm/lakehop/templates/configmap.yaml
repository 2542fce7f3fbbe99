{{- range $stage := include "lakehop.stages" . | fromJson }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .id }}
  labels: {{- include "lakehop.labels" . | nindent 4 }}
data:
  pipeline.yaml: {{ toJson $.Values.pipeline }}
  {{- if .executors.max }}
  executor.yaml: |
    {{- include "lakehop.executor" (dict "stage" $stage "root" $) | nindent 4 }}
  {{- end }}
{{- end }}
