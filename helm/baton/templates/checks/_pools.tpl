{{- define "baton.checkPools" -}}
{{- $pools := include "baton.pools" . | fromJson }}
{{- $default := .Values.pools.default }}
{{- if ne $default.engine "baton" }}
  {{- fail (printf "pools.default runs Baton's engine: give the %s pool another name, and set pools.default.enabled to false" $default.engine) }}
{{- else if not $pools }}
  {{- fail "no pool is enabled" }}
{{- else if or ($default.limits).ttftMillis ($default.limits).gapMillis }}
  {{- fail "pools.default has the routers' own limits: move pools.default.limits to limits" }}
{{- end }}

{{- $models := dict }}
{{- $spellings := dict "default" "default" }}
{{- $fromHub := "" }}
{{- range $name, $pool := $pools }}
  {{- range $pool.names }}
    {{- if hasKey $models . }}
      {{- fail (printf "pools.%s and pools.%s both serve %s: give one a servedModelName" (get $models .) $name .) }}
    {{- end }}
    {{- $_ := set $models . $name }}
  {{- end }}
  {{- with without (list (get $spellings (replace "-" "" $name))) "" $name }}
    {{- fail (printf "pools.%s and pools.%s differ only in hyphens, which a router ignores: rename one" (first .) $name) }}
  {{- end }}
  {{- $_ := set $spellings (replace "-" "" $name) $name }}

  {{- if not $pool.engine }}
    {{- fail (printf "pools.%s needs an engine: baton, vllm or sglang" $name) }}
  {{- else if and (eq $pool.layout "paired") (eq $pool.disaggregate "never") }}
    {{- fail (printf "pools.%s: disaggregate is never, which would leave half of each pair idle: set layout to separate" $name) }}
  {{- else if eq $pool.engine "baton" }}
    {{- include "baton.checkBatonPool" (dict "name" $name "pool" $pool) }}
    {{- if not (isAbs $pool.model) }}
      {{- with get $pools $fromHub }}
        {{- if or (ne .offline $pool.offline) (and .offline (not (deepEqual .modelCache $pool.modelCache))) }}
          {{- fail (printf "a router has one cache of the hub, so pools.%s and pools.%s need the same offline, and if it is true the same modelCache: make them equal, or give one model as the path of its folder" $fromHub $name) }}
        {{- end }}
      {{- end }}
      {{- $fromHub = $name }}
    {{- end }}
  {{- else if not (or $pool.podSelector (and $pool.model $pool.image)) }}
    {{- fail (printf "pools.%s needs a model and an image to deploy, or the podSelector of Pods that exist" $name) }}
  {{- else if and (eq $pool.engine "sglang") (not $pool.podSelector) (gt (len $pool.names) 1) }}
    {{- fail (printf "an SGLang worker has one name, and a router would not use one that lacks the others: give pools.%s one servedModelName" $name) }}
  {{- else if $pool.podSelector }}
    {{- range $layer := list "nodes" "prefill" "decode" "pair" }}
      {{- if dig $layer "autoscaling" "enabled" false (get $.Values.pools $name) }}
        {{- fail (printf "pools.%s selects Pods that the chart does not deploy, so it cannot scale them: remove %s.autoscaling" $name $layer) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes name and pool. */}}
{{- define "baton.checkBatonPool" -}}
{{- if not .pool.model }}
  {{- fail (printf "pools.%s needs a model" .name) }}
{{- else if eq .pool.layout "auto" }}
  {{- range $role := list "prefill" "decode" }}
    {{- $own := omit (get $.pool $role) "replicas" "autoscaling" }}
    {{- if dig $role "autoscaling" "enabled" false $.pool }}{{ $_ := set $own "autoscaling" true }}{{ end }}
    {{- with keys $own | sortAlpha }}
      {{- fail (printf "pools.%s: layout is auto, so no Pod would get %s.%s: move it to node" $.name $role (first .)) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
