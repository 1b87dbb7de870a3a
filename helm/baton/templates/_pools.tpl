{{/* The enabled pools, and the workloads that the chart deploys for them. These return JSON. */}}

{{/* By name, each with its engine's defaults beneath it, and with names, a list of its served names. */}}
{{- define "baton.pools" -}}
{{- $pools := dict }}
{{- range $name, $own := .Values.pools }}
  {{- $pool := deepCopy $own }}
  {{- if ne $name "default" }}
    {{- $defaults := ternary $.Values.batonPoolDefaults $.Values.workerPoolDefaults (eq (toString $own.engine) "baton") }}
    {{- if not $defaults }}{{ include "baton.refuseOldDefaults" $ }}{{ end }}
    {{- $pool = mergeOverwrite (deepCopy $defaults) $pool }}
  {{- end }}
  {{- $names := list }}
  {{- range $pool.servedModelName | default $pool.model | join "," | splitList "," }}
    {{- $names = append $names (trim .) | compact | uniq }}
  {{- end }}
  {{- if $pool.enabled }}{{ $_ := set $pools $name (set $pool "names" $names) }}{{ end }}
{{- end }}
{{- toJson $pools }}
{{- end }}

{{/* A list of the workloads of every pool. */}}
{{- define "baton.poolWorkloads" -}}
{{- $workloads := list }}
{{- range $name, $pool := include "baton.pools" . | fromJson }}
  {{- if not $pool.podSelector }}
    {{- $workloads = concat $workloads (include "baton.layout" (dict "root" $ "name" $name "pool" $pool) | fromJsonArray) }}
  {{- end }}
{{- end }}
{{- toJson $workloads }}
{{- end }}

{{/* A list of those of a pool's layout, each with its engine and its path in the values. Takes root, name and pool. */}}
{{- define "baton.layout" -}}
{{- $pool := .pool }}
{{- $components := list "prefill" "decode" }}
{{- if eq $pool.disaggregate "never" }}{{ $components = list "decode" }}{{ end }}
{{- if eq $pool.layout "paired" }}{{ $components = list "pair" }}{{ end }}
{{- if eq $pool.layout "auto" }}{{ $components = list "node" }}{{ end }}
{{- $workloads := list }}
{{- range $components }}
  {{- $facts := dict "engine" $pool.engine "path" (printf "pools.%s.%s" $.name .) }}
  {{- $layers := list (pick $pool "image") $pool.nodes (get $pool . | default dict) $facts }}
  {{- $w := include "baton.workload" (dict "root" $.root "component" . "device" $pool.device "pool" $.name "layers" $layers) | fromJson }}
  {{- if $pool.rdma.enabled }}{{ include "baton.addRdma" (dict "workload" $w "rdma" $pool.rdma) }}{{ end }}
  {{- $workloads = append $workloads $w }}
{{- end }}
{{- toJson $workloads }}
{{- end }}
