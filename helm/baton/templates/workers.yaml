{{- $pools := include "baton.pools" . | fromJson }}
{{- range $w := include "baton.poolWorkloads" . | fromJsonArray }}
{{- if ne $w.engine "baton" }}
{{- $pool := get $pools $w.pool }}
{{- $paired := eq $w.component "pair" }}

{{- $command := list }}
{{- $health := dict "httpGet" (dict "path" "/health" "port" $w.component) }}
{{- if $paired }}
  {{- /* Both in one container, or neither could map the other's GPU memory. */}}
  {{- $commands := dict }}
  {{- range $role, $firstGpu := dict "prefill" 0 "decode" (ternary 0 (int $pool.gpusPerWorker) (eq $pool.device "cpu")) }}
    {{- $flags := mergeOverwrite (deepCopy $w.flags) (deepCopy (dig $role "flags" dict $pool)) }}
    {{- $_ := set $commands $role (include "baton.workerCommand" (dict "pool" $pool "role" $role "flags" $flags "firstGpu" $firstGpu) | fromJsonArray) }}
  {{- end }}
  {{- $command = concat (list "bash" "-c" ($.Files.Get "files/pair.sh") "pair" (len $commands.prefill | toString)) $commands.prefill $commands.decode }}
  {{- $health = dict "exec" (dict "command" (list "python3" "-c" ($.Files.Get "files/pair_health.py") "8100" "8200")) }}
{{- else }}
  {{- $command = include "baton.workerCommand" (dict "pool" $pool "role" $w.component "flags" $w.flags) | fromJsonArray }}
{{- end }}

{{- $grace := add $pool.drainSeconds 15 }}
{{- $parts := include "baton.nodeStorage" $pool | fromJson | merge (dict "root" $ "workload" $w "graceSeconds" $grace
  "command" $w.component "secrets" (list "hubToken") "offline" $pool.offline
  "env" (include "baton.workerEnv" $pool | fromYamlArray)) }}
---
{{ include "baton.deployment" $parts }}
    spec:
      {{- include "baton.nodePod" $parts | nindent 6 }}
      containers:
        - {{ include "baton.anyContainer" $parts | indent 10 | trim }}
          command: {{- toYaml $command | nindent 12 }}
          ports:
            {{- include "baton.nodePorts" $w | fromJsonArray | toYaml | nindent 12 }}
            {{- if and (eq $pool.engine "sglang") (ne $w.component "decode") }}
            - {name: bootstrap, containerPort: {{ int $pool.bootstrapPort }}}
            {{- end }}
          {{- range $kind, $timing := $w.probes }}
          {{ $kind }}Probe: {{- merge (dict) $health $timing | toYaml | nindent 12 }}
          {{- end }}
{{- end }}
{{- end }}
