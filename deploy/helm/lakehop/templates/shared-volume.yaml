{{- with .Values.shared }}
{{- if and .enabled (not .existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $.Release.Name }}-shared
  labels:
    app.kubernetes.io/name: lakehop
    app.kubernetes.io/instance: {{ quote $.Release.Name }}
  annotations:
    # The tables outlive the release.
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .accessMode }}]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote .size }}}
{{- end }}
{{- end }}
