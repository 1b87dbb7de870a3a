{{- $pool := .Values.pools.default }}
{{- range $w := include "baton.nodes" . | fromJsonArray }}
{{- $paired := eq $w.component "pair" }}
{{- $flags := dict
  "host" "$(POD_IP)"
  "model" $pool.model
  "revision" $pool.revision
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
{{- else }}
  {{- $_ := set $flags "kv-port" (include "baton.kvPort" $w.component) }}
{{- end }}

{{- /* A JVM knows its CPU limit. Without one it would start a thread for each core of the host. */}}
{{- $request := dig "requests" "cpu" "" $w.resources | toString }}
{{- if and (eq $pool.device "cpu") $request (not (dig "limits" "cpu" "" $w.resources)) }}
  {{- $cores := divf (trimSuffix "m" $request) (ternary 1000 1 (hasSuffix "m" $request)) }}
  {{- $_ := set $flags "threads" (divf $cores (ternary 2 1 $paired) | floor | int | max 1) }}
{{- end }}

{{- $grace := add $pool.timeouts.drainSeconds 15 }}
{{- $parts := include "baton.nodeStorage" $pool | fromJson | merge (dict "root" $ "workload" $w "graceSeconds" $grace
  "command" $w.component "flags" $flags "secrets" (list "clusterToken" "hubToken") "offline" $pool.offline
  "port" $w.component "ready" "/ready" "scheme" "HTTP") }}
---
{{ include "baton.deployment" $parts }}
    spec:
      {{- include "baton.nodePod" $parts | nindent 6 }}
      containers:
        - {{ include "baton.container" $parts | indent 10 | trim }}
          ports:
            {{- include "baton.rolePorts" $w.component | nindent 12 }}
            {{- if $paired }}
            - {name: pair, containerPort: 8300}
            {{- end }}
          {{- include "baton.probes" $parts | nindent 10 }}
{{- end }}
