{{- if and .Values.serviceMonitor.enabled (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1") }}
{{- range include "lakehop.stages" . | fromJson }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .id }}
  labels:
    {{- include "lakehop.labels" . | nindent 4 }}
    {{- with $.Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "lakehop.selector" . | nindent 6 }}
  endpoints:
    - port: http
      interval: {{ $.Values.serviceMonitor.interval }}
      # The operator has a "service" label of its own, and Lakehop's must win.
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: pipeline, replacement: {{ quote .pipeline }}}
        - {action: replace, targetLabel: stage, replacement: {{ quote .name }}}
{{- end }}
{{- end }}
