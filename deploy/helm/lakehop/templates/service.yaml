{{- range include "lakehop.stages" . | fromJson }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .id }}-http
  labels: {{- include "lakehop.labels" . | nindent 4 }}
spec:
  clusterIP: None
  # A stage that is not ready is the one whose metrics matter most.
  publishNotReadyAddresses: true
  selector: {{- include "lakehop.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- if .port }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .id }}
  labels: {{- include "lakehop.labels" . | nindent 4 }}
spec:
  type: {{ .serviceType }}
  selector: {{- include "lakehop.selector" . | nindent 4 }}
  ports:
    - {name: lines, port: {{ .port }}, targetPort: lines}
{{- end }}
{{- end }}
