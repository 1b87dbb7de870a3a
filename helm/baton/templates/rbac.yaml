{{- $account := include "baton.routerAccount" . }}
{{- $metadata := include "baton.metadata" (dict "root" . "suffix" "router") }}
{{- if .Values.router.serviceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
{{ mergeOverwrite (fromYaml $metadata) (dict "metadata" (dict "name" $account "annotations" .Values.router.serviceAccount.annotations)) | toYaml }}
automountServiceAccountToken: false
{{- end }}
{{- if .Values.rbac.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ $metadata }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ $metadata }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "baton.fullname" . }}-router
subjects:
  - kind: ServiceAccount
    name: {{ quote $account }}
    namespace: {{ quote .Release.Namespace }}
{{- end }}
