{{- $pools := include "baton.pools" . | fromJson }}
{{- range $w := include "baton.poolWorkloads" . | fromJsonArray }}
{{- if eq $w.engine "baton" }}
{{- $pool := get $pools $w.pool }}
{{- $paired := eq $w.component "pair" }}
{{- $count := ternary 2 (int ($w.nodesPerPod | default 1)) $paired }}
{{- $command := include "baton.command" $w }}
{{- $grouped := eq $command "group" }}
{{- $flags := dict
  "host" "$(POD_IP)"
  "model" $pool.model
  "revision" $pool.revision
  "served-model-name" (ternary "" (first $pool.names) (empty $pool.servedModelName))
  "load-format" $pool.loadFormat
  "device" $pool.device
  "devices" (join "," $w.devices)
  "split" (join "," $w.split)
  "speculate" $pool.speculate
  "drain-timeout" (printf "%ds" (int $pool.timeouts.drainSeconds))
  "pass-timeout" (printf "%ds" (int $pool.timeouts.passSeconds))
  "lease-term" (printf "%ds" (int $pool.timeouts.leaseSeconds)) }}
{{- if $paired }}
  {{- range $role := list "prefill" "decode" }}
    {{- $_ := set $flags (printf "%s-kv-port" $role) (include "baton.kvPort" $role) }}
    {{- range $name, $numbers := pick (get $pool $role) "devices" "split" }}
      {{- $_ := set $flags (printf "%s-%s" $role $name) (join "," $numbers) }}
    {{- end }}
  {{- end }}
{{- else if $grouped }}
  {{- $_ := set $flags "nodes" $count }}
{{- else }}
  {{- $_ := set $flags "kv-port" (include "baton.kvPort" $w.component) }}
{{- end }}

{{- /* A JVM knows its CPU limit. Without one it would start a thread for each core of the host. */}}
{{- $request := dig "requests" "cpu" "" $w.resources | toString }}
{{- if and (eq $pool.device "cpu") $request (not (dig "limits" "cpu" "" $w.resources)) }}
  {{- $cores := divf (trimSuffix "m" $request) (ternary 1000 1 (hasSuffix "m" $request)) }}
  {{- $_ := set $flags "threads" (divf $cores $count | floor | int | max 1) }}
{{- end }}

{{- $grace := add $pool.timeouts.drainSeconds 15 }}
{{- $parts := include "baton.nodeStorage" $pool | fromJson | merge (dict "root" $ "workload" $w "graceSeconds" $grace
  "command" $command "flags" $flags "secrets" (list "clusterToken" "hubToken") "offline" $pool.offline
  "port" $command "ready" "/ready" "scheme" "HTTP") }}
---
{{ include "baton.deployment" $parts }}
    spec:
      {{- include "baton.nodePod" $parts | nindent 6 }}
      containers:
        - {{ include "baton.container" $parts | indent 10 | trim }}
          ports:
            {{- include "baton.nodePorts" $w | fromJsonArray | toYaml | nindent 12 }}
            {{- if gt $count 1 }}
            - {name: {{ $command }}, containerPort: 8300}
            {{- end }}
          {{- include "baton.probes" $parts | nindent 10 }}
{{- end }}
{{- end }}
