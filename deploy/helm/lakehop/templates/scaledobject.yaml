{{- range include "lakehop.stages" . | fromJson }}
{{- if .triggers }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ .id }}
  labels: {{- include "lakehop.labels" . | nindent 4 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: {{ .id }}}
  minReplicaCount: 0
  maxReplicaCount: 1
  pollingInterval: {{ int .keda.pollSeconds }}
  cooldownPeriod: {{ int .keda.cooldownSeconds }}
  triggers: {{- .triggers | nindent 4 }}
{{- end }}
{{- end }}
