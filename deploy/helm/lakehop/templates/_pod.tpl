{{/* What a stage's driver and its executors have in common. Each takes "stage" and "root". */}}

{{- define "lakehop.pod" -}}
serviceAccountName: {{ .stage.id }}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with .root.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
nodeSelector: {{ toJson .stage.nodeSelector }}
tolerations: {{ toJson .stage.tolerations }}
volumes:
  - name: tmp
    emptyDir: {}
  - name: config
    configMap: {name: {{ .stage.id }}}
  {{- if .root.Values.shared.enabled }}
  - name: shared
    persistentVolumeClaim:
      claimName: {{ .root.Values.shared.existingClaim | default (printf "%s-shared" .stage.release) | quote }}
  {{- end }}
  {{- range $i, $name := .stage.secretFiles }}
  - name: secret-{{ $i }}
    secret: {secretName: {{ quote $name }}, defaultMode: 288}
  {{- end }}
{{- end }}

{{/* It ends in the list of mounts, so that the caller can add to that. */}}
{{- define "lakehop.container" -}}
name: {{ .stage.service }}
image: {{ quote .stage.image }}
imagePullPolicy: {{ .root.Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- with .stage.secrets }}
envFrom:
  {{- range . }}
  - secretRef: {name: {{ quote . }}}
  {{- end }}
{{- end }}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  {{- if .root.Values.shared.enabled }}
  - {name: shared, mountPath: /pipeline}
  {{- end }}
  {{- range $i, $name := .stage.secretFiles }}
  - {name: secret-{{ $i }}, mountPath: /secrets/{{ $name }}, readOnly: true}
  {{- end }}
{{- end }}

{{- define "lakehop.env" -}}
{{- range $name, $value := .env }}
- {name: {{ quote $name }}, value: {{ quote $value }}}
{{- end }}
{{- end }}

{{/* The pod that Spark starts from for each executor. */}}
{{- define "lakehop.executor" -}}
apiVersion: v1
kind: Pod
metadata:
  labels:
    app.kubernetes.io/name: lakehop
    app.kubernetes.io/instance: {{ quote .stage.release }}
    app.kubernetes.io/component: executor
    lakehop.dev/stage: {{ .stage.id }}
spec:
  automountServiceAccountToken: false
  {{- include "lakehop.pod" . | nindent 2 }}
  containers:
    - command: [/opt/lakehop/bin/executor]
      workingDir: /tmp
      {{- include "lakehop.container" . | nindent 6 }}
      env:
        {{- include "lakehop.env" .stage | trim | nindent 8 }}
{{- end }}

{{/* The Spark properties that send a stage's tasks to executor pods. */}}
{{- define "lakehop.sparkOptions" -}}
-Dspark.master=k8s://https://kubernetes.default.svc:443
-Dspark.driver.host=$(POD_IP)
-Dspark.kubernetes.namespace={{ .root.Release.Namespace }}
-Dspark.kubernetes.driver.pod.name=$(POD_NAME)
-Dspark.kubernetes.driver.ownPersistentVolumeClaim=false
-Dspark.kubernetes.container.image={{ .stage.image }}
-Dspark.kubernetes.container.image.pullPolicy={{ .root.Values.image.pullPolicy }}
-Dspark.kubernetes.executor.podTemplateFile=/etc/lakehop/executor.yaml
-Dspark.kubernetes.executor.disableConfigMap=true
{{- with .stage.executors }}
-Dspark.executor.cores={{ .cores }}
-Dspark.executor.memory={{ .memory }}
-Dspark.executor.memoryOverhead={{ .memoryOverhead }}
-Dspark.dynamicAllocation.enabled=true
-Dspark.dynamicAllocation.minExecutors={{ .min }}
-Dspark.dynamicAllocation.maxExecutors={{ .max }}
-Dspark.dynamicAllocation.schedulerBacklogTimeout={{ .growAfter }}
-Dspark.dynamicAllocation.executorIdleTimeout={{ .shrinkAfter }}
{{- end }}
{{- end }}
