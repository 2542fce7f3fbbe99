{{- range $stage := include "lakehop.stages" . | fromJson }}
{{- $both := dict "stage" $stage "root" $ }}
{{- $spark := ternary (include "lakehop.sparkOptions" $both | replace "\n" " ") "" (gt (int .executors.max) 0) }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .id }}
  labels: {{- include "lakehop.labels" . | nindent 4 }}
spec:
  {{- if not .triggers }}
  replicas: {{ .replicas }}
  {{- end }}
  serviceName: {{ .id }}-http
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "lakehop.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "lakehop.labels" . | nindent 8 }}
      annotations:
        lakehop.dev/pipeline-checksum: {{ sha256sum $.Values.pipeline }}
    spec:
      automountServiceAccountToken: {{ ne $spark "" }}
      # A stage gets a minute to finish its batch.
      terminationGracePeriodSeconds: 75
      {{- include "lakehop.pod" $both | nindent 6 }}
      containers:
        - args: [-f, /pipeline/pipeline.yaml, --http, "0.0.0.0:8080", --stuck-after, {{ quote .stuckAfter }}, {{ quote .name }}]
          workingDir: /tmp
          {{- include "lakehop.container" $both | nindent 10 }}
            - {name: config, mountPath: /pipeline/pipeline.yaml, subPath: pipeline.yaml, readOnly: true}
            - {name: config, mountPath: /etc/lakehop, readOnly: true}
            {{- /* An aggregate's executors write its state, so that lies on the shared volume. */}}
            {{- if not (and $spark (eq .kind "aggregate") $.Values.shared.enabled) }}
            - {name: state, mountPath: /pipeline/.lakehop}
            {{- end }}
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            {{- if .port }}
            - {name: LAKEHOP_REPLICA, value: $(POD_NAME)}
            {{- end }}
            - name: JAVA_OPTS
              value: {{ printf "%s %s" $spark .javaOptions | trim | quote }}
            {{- include "lakehop.env" . | trim | nindent 12 }}
          ports:
            - {name: http, containerPort: 8080}
            {{- with .port }}
            - {name: lines, containerPort: {{ . }}}
            {{- end }}
          resources: {{ toJson .resources }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .storage.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote .storage.size }}}
{{- end }}
