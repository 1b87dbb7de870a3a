{{- $pool := .Values.pools.default }}
{{- range $w := include "baton.nodes" . | fromJsonArray }}
{{- $paired := eq $w.component "pair" }}
{{- $flags := dict
  "host" "$(POD_IP)"
  "model" $pool.model
  "revision" $pool.revision
  "device" $pool.device
  "drain-timeout" (printf "%ds" (int $pool.timeouts.drainSeconds))
  "pass-timeout" (printf "%ds" (int $pool.timeouts.passSeconds))
  "lease-term" (printf "%ds" (int $pool.timeouts.leaseSeconds)) }}

{{- /* A JVM knows its CPU limit. Without one it would start a thread for each core of the host. */}}
{{- $request := dig "requests" "cpu" "" $w.resources | toString }}
{{- if and (eq $pool.device "cpu") $request (not (dig "limits" "cpu" "" $w.resources)) }}
  {{- $cores := divf (trimSuffix "m" $request) (ternary 1000 1 (hasSuffix "m" $request)) }}
  {{- $_ := set $flags "threads" (divf $cores (ternary 2 1 $paired) | floor | int | max 1) }}
{{- end }}

{{- if $pool.rdma.enabled }}
  {{- $w = mergeOverwrite $w (dict "podAnnotations" $pool.rdma.annotations "resources" (dict "limits" $pool.rdma.resources) | deepCopy) }}
  {{- /* Kubernetes cannot set a memlock limit, and an added capability takes effect only for root. */}}
  {{- if $pool.rdma.lockMemory }}
    {{- $added := append (dig "capabilities" "add" list $w.securityContext) "IPC_LOCK" | uniq }}
    {{- $_ := mergeOverwrite $w.securityContext (dict "runAsNonRoot" false "runAsUser" 0 "capabilities" (dict "add" $added)) }}
  {{- end }}
{{- end }}

{{- $volumes := dict "models" $pool.modelCache "kernels" $pool.kernelCache
  "shm" (dict "emptyDir" (dict "medium" "Memory" "sizeLimit" $pool.sharedMemory)) }}
{{- $mounts := list
  (dict "name" "models" "mountPath" "/cache/models")
  (dict "name" "kernels" "mountPath" "/cache/kernels")
  (dict "name" "shm" "mountPath" "/dev/shm") }}

{{- $grace := add $pool.timeouts.drainSeconds 15 }}
{{- $parts := dict "root" $ "workload" $w "graceSeconds" $grace "volumes" $volumes "mounts" $mounts
  "command" $w.component "flags" $flags "secrets" (list "clusterToken" "hubToken")
  "port" $w.component "ready" "/ready" "scheme" "HTTP" }}
---
{{ include "baton.deployment" $parts }}
    spec:
      {{- with $w.serviceAccountName }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ $grace }}
      {{- include "baton.pod" $parts | nindent 6 }}
      containers:
        - {{ include "baton.container" $parts | indent 10 | trim }}
          # Routers find nodes by the names prefill and decode.
          ports:
            {{- if ne $w.component "decode" }}
            - {name: prefill, containerPort: 8100}
            {{- end }}
            {{- if ne $w.component "prefill" }}
            - {name: decode, containerPort: 8200}
            {{- end }}
            {{- if $paired }}
            - {name: pair, containerPort: 8300}
            {{- end }}
          {{- include "baton.probes" $parts | nindent 10 }}
{{- end }}
