{{- if .Values.tools.enabled }}
{{- /* It is built like a stage with the default settings, so it has the same volumes and secrets. */}}
{{- $id := printf "%s-lakehop-tools" .Release.Name }}
{{- $image := printf "%s/lakehop:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) }}
{{- $stage := merge (dict "id" $id "service" "lakehop" "release" .Release.Name "image" $image) .Values.defaults }}
{{- $both := dict "stage" $stage "root" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $id }}
  annotations: {{ toJson $stage.serviceAccountAnnotations }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $id }}
data:
  pipeline.yaml: {{ toJson .Values.pipeline }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $id }}
spec:
  selector:
    matchLabels: {lakehop.dev/tools: {{ $id }}}
  template:
    metadata:
      labels: {lakehop.dev/tools: {{ $id }}}
      annotations:
        lakehop.dev/pipeline-checksum: {{ sha256sum .Values.pipeline }}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 1
      {{- include "lakehop.pod" $both | nindent 6 }}
      containers:
        - command: [sleep, infinity]
          workingDir: /pipeline
          {{- include "lakehop.container" $both | nindent 10 }}
            - {name: config, mountPath: /pipeline/pipeline.yaml, subPath: pipeline.yaml, readOnly: true}
          env:
            {{- include "lakehop.env" $stage | trim | nindent 12 }}
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {{ toJson $stage.resources.limits }}
{{- end }}
