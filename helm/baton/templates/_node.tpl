{{/* Parts that the Pods of Baton's nodes share with those of other engines' workers. */}}

{{/* As JSON, the volumes and mounts. Takes the pool. */}}
{{- define "baton.nodeStorage" -}}
{{- $volumes := dict "models" .modelCache "kernels" .kernelCache
  "shm" (dict "emptyDir" (dict "medium" "Memory" "sizeLimit" .sharedMemory)) }}
{{- $mounts := list
  (dict "name" "models" "mountPath" "/cache/models")
  (dict "name" "kernels" "mountPath" "/cache/kernels")
  (dict "name" "shm" "mountPath" "/dev/shm") }}
{{- dict "volumes" $volumes "mounts" $mounts | toJson }}
{{- end }}

{{/* Takes root, workload, volumes and graceSeconds. */}}
{{- define "baton.nodePod" -}}
{{- with .workload.serviceAccountName -}}
serviceAccountName: {{ quote . }}
{{ end -}}
automountServiceAccountToken: false
terminationGracePeriodSeconds: {{ .graceSeconds }}
{{ include "baton.pod" . }}
{{- end }}

{{/* As JSON, the HTTP port of each node in a Pod. Routers find nodes by these names. Takes the workload. */}}
{{- define "baton.nodePorts" -}}
{{- $ports := list }}
{{- if eq (include "baton.command" .) "group" }}
  {{- range until (int .nodesPerPod) }}
    {{- $ports = append $ports (dict "name" (printf "node-%d" .) "containerPort" (add 8400 (mul 40 .))) }}
  {{- end }}
{{- else }}
  {{- range ternary (list "prefill" "decode") (list .component) (eq .component "pair") }}
    {{- $ports = append $ports (dict "name" . "containerPort" (ternary 8100 8200 (eq . "prefill"))) }}
  {{- end }}
{{- end }}
{{- toJson $ports }}
{{- end }}

{{/* The first of a role's ports for KV. */}}
{{- define "baton.kvPort" -}}
{{ get (dict "prefill" 8101 "decode" 8201 "node" 8201) . }}
{{- end }}

{{/* Changes a workload so that it can use RDMA. Takes workload and rdma. */}}
{{- define "baton.addRdma" -}}
{{- $w := .workload }}
{{- $_ := mergeOverwrite $w (dict "podAnnotations" .rdma.annotations "resources" (dict "limits" .rdma.resources) | deepCopy) }}
{{- /* Kubernetes cannot set a memlock limit, and an added capability takes effect only for root. */}}
{{- if .rdma.lockMemory }}
  {{- $added := append (dig "capabilities" "add" list $w.securityContext) "IPC_LOCK" | uniq }}
  {{- $_ := mergeOverwrite $w.securityContext (dict "runAsNonRoot" false "runAsUser" 0 "capabilities" (dict "add" $added)) }}
{{- end }}
{{- end }}
