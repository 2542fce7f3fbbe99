{{/* A name that Kubernetes takes. One that had to be changed gets a hash, so that no two meet. */}}
{{- define "lakehop.name" -}}
{{- if regexMatch "^[a-z][-a-z0-9]{0,42}[a-z0-9]$" . -}}
{{ . }}
{{- else -}}
{{ regexReplaceAll "[^a-z0-9]" (lower .) "-" | printf "s%s" | trunc 37 }}-{{ sha256sum . | trunc 6 }}
{{- end -}}
{{- end }}

{{/* The pipeline's stages as JSON, each with its settings and all that the templates need to know. */}}
{{- define "lakehop.stages" -}}
{{- $pipeline := fromYaml .Values.pipeline }}
{{- with $pipeline.Error }}{{ fail (printf "the pipeline is not YAML: %s" .) }}{{ end }}
{{- if not $pipeline.kafka }}{{ fail "the pipeline needs a \"kafka\" block that names a broker" }}{{ end }}
{{- $services := dict "ingest" "ingest-service" "aggregate" "aggregate-service" "write" "lake-writer" "export" "incremental-exporter" }}
{{- $stages := dict }}
{{- range $kind, $service := $services }}
{{- range $name, $entry := get $pipeline $kind | default dict }}
{{- $stage := mergeOverwrite (deepCopy $.Values.defaults) (get $.Values.stages $name | default dict) }}
{{- $_ := set $stage "name" $name }}
{{- $_ = set $stage "kind" $kind }}
{{- $_ = set $stage "entry" $entry }}
{{- $_ = set $stage "service" $service }}
{{- $_ = set $stage "pipeline" $pipeline.name }}
{{- $_ = set $stage "release" $.Release.Name }}
{{- $_ = set $stage "id" (include "lakehop.name" (printf "%s-%s" $.Release.Name $name)) }}
{{- $_ = set $stage "image" (printf "%s/%s:%s" $.Values.image.repository $service ($.Values.image.tag | default $.Chart.AppVersion)) }}
{{- with $entry.from.listen }}
{{- if not (regexMatch "^(0\\.0\\.0\\.0|\\[::\\]):[0-9]+$" (toString .)) }}
{{- fail (printf "stage %q: senders reach it through a Service, so write listen: 0.0.0.0:PORT" $name) }}
{{- end }}
{{- $_ = set $stage "port" (regexFind "[0-9]+$" .) }}
{{- end }}
{{- if and (gt (int $stage.replicas) 1) (not $stage.port) }}
{{- fail (printf "stage %q has one driver: let it grow with executors.max, not replicas" $name) }}
{{- end }}
{{- if and $stage.executors.max (gt (int $stage.executors.min) (int $stage.executors.max)) }}
{{- fail (printf "stage %q: executors.min is above executors.max" $name) }}
{{- end }}
{{- $_ = set $stages $name $stage }}
{{- end }}
{{- end }}
{{- range $name, $_ := .Values.stages }}
{{- if not (hasKey $stages $name) }}{{ fail (printf "stages.%s: the pipeline has no such stage" $name) }}{{ end }}
{{- end }}
{{- range $stage := $stages }}
{{- if $stage.keda.enabled }}
{{- $_ := set $stage "triggers" (include "lakehop.triggers" (dict "stage" $stage "stages" $stages "kafka" $pipeline.kafka) | trim) }}
{{- end }}
{{- end }}
{{- toJson $stages }}
{{- end }}

{{/* What wakes a stage. KEDA cannot see an ingest's input, so an ingest has none and always runs. */}}
{{- define "lakehop.triggers" -}}
{{- $stage := .stage }}
{{- if $stage.entry.from.topic }}
{{- $servers := index .kafka "bootstrap.servers" }}
- type: kafka
  metadata:
    {{- if hasPrefix "${" $servers }}
    bootstrapServersFromEnv: {{ regexFind "\\w+" $servers | quote }}
    {{- else }}
    bootstrapServers: {{ quote $servers }}
    {{- end }}
    consumerGroup: {{ printf "%s.%s" $stage.pipeline $stage.name | quote }}
    topic: {{ quote $stage.entry.from.topic }}
    offsetResetPolicy: earliest
    lagThreshold: "1"
  {{- with $stage.keda.authentication }}
  authenticationRef: {name: {{ quote . }}}
  {{- end }}
{{- else if eq $stage.kind "export" }}
{{- range $writer := .stages }}
{{- if and (eq $writer.kind "write") (eq (toString $writer.entry.to.hudi | clean) (clean $stage.entry.from.hudi)) }}
{{- /* A table changes only while its writer runs. */}}
- type: kubernetes-workload
  metadata:
    podSelector: lakehop.dev/stage={{ $writer.id }},app.kubernetes.io/component=driver
    value: "1"
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "lakehop.selector" -}}
lakehop.dev/stage: {{ .id }}
app.kubernetes.io/component: driver
{{- end }}

{{- define "lakehop.labels" -}}
app.kubernetes.io/name: lakehop
app.kubernetes.io/instance: {{ quote .release }}
lakehop.dev/service: {{ .service }}
{{ include "lakehop.selector" . }}
{{- end }}
