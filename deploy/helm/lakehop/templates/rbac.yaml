{{- range include "lakehop.stages" . | fromJson }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .id }}
  labels: {{- include "lakehop.labels" . | nindent 4 }}
  annotations: {{ toJson .serviceAccountAnnotations }}
{{- if .executors.max }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ .id }}
  labels: {{- include "lakehop.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, watch, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .id }}
  labels: {{- include "lakehop.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .id }}}
subjects:
  - {kind: ServiceAccount, name: {{ .id }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
{{- end }}
