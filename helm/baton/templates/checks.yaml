{{- /* Values that are each allowed, but not together. */}}
{{- $pool := .Values.pools.default }}
{{- $workerPools := include "baton.workerPools" . | fromJson }}
{{- if ne $pool.engine "baton" }}
  {{- fail (printf "pools.default runs Baton's engine: give the %s pool another name, and set pools.default.enabled to false" $pool.engine) }}
{{- else if not (or $pool.enabled $workerPools) }}
  {{- fail "no pool is enabled" }}
{{- end }}
{{- $models := dict }}
{{- range $name, $each := merge (ternary (dict "default" $pool) dict $pool.enabled) $workerPools }}
  {{- if and (eq $each.layout "paired") (eq $each.disaggregate "never") }}
    {{- fail (printf "pools.%s: disaggregate is never, which would leave half of each pair idle: set layout to separate" $name) }}
  {{- end }}
  {{- with $each.servedModelName | default $each.model }}
    {{- if hasKey $models . }}
      {{- fail (printf "pools.%s and pools.%s both serve %s: give one a servedModelName" (get $models .) $name .) }}
    {{- end }}
    {{- $_ := set $models . $name }}
  {{- end }}
{{- end }}
{{- range $name, $each := $workerPools }}
  {{- if not $each.engine }}
    {{- fail (printf "pools.%s needs an engine: vllm or sglang" $name) }}
  {{- else if not (or $each.podSelector (and $each.model $each.image)) }}
    {{- fail (printf "pools.%s needs a model and an image to deploy, or the podSelector of Pods that exist" $name) }}
  {{- end }}
{{- end }}
{{- if and $pool.enabled (eq $pool.layout "auto") }}
  {{- range $role := list "prefill" "decode" }}
    {{- $own := omit (get $pool $role) "replicas" "autoscaling" }}
    {{- if dig $role "autoscaling" "enabled" false $pool }}{{ $_ := set $own "autoscaling" true }}{{ end }}
    {{- with keys $own | sortAlpha }}
      {{- fail (printf "layout is auto, so no Pod would get %s.%s: move it to node" $role (first .)) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $w := include "baton.nodes" . | fromJsonArray }}
  {{- range $flag, $value := dict "ttft-limit" "ttftMillis" "gap-limit" "gapMillis" }}
    {{- if hasKey $w.flags $flag }}
      {{- fail (printf "%s is no flag of a node: set limits.%s" $flag $value) }}
    {{- end }}
  {{- end }}
  {{- $each := int ($w.nodesPerPod | default 1) }}
  {{- if and (gt $each 1) (ne $w.component "node") }}
    {{- fail "nodesPerPod needs layout auto, and belongs under node" }}
  {{- else if and (gt $each 1) $w.devices }}
    {{- fail "devices would put all the nodes of a Pod on the same GPUs: set node.nodesPerPod to 1" }}
  {{- end }}
  {{- $gpus := add (dig "limits" "nvidia.com/gpu" 0 $w.resources) (dig "limits" "amd.com/gpu" 0 $w.resources) }}
  {{- if and (eq $w.component "node") $gpus (not $w.devices) (not (hasKey $w.flags "devices")) (gt $gpus $each) }}
    {{- fail (printf "a node Pod would use %d of its %d GPUs: set node.nodesPerPod, or node.devices" $each $gpus) }}
  {{- end }}
  {{- $least := ternary $w.autoscaling.minReplicas $w.replicas $w.autoscaling.enabled | int }}
  {{- if and (eq $w.component "node") (eq $pool.disaggregate "always") (lt (mul $least $each) 2) }}
    {{- fail (printf "disaggregate is always, so node.%s must be at least 2" (ternary "autoscaling.minReplicas" "replicas" $w.autoscaling.enabled)) }}
  {{- end }}
  {{- if $w.autoscaling.enabled }}
    {{- if not $.Values.keda.prometheusUrl }}
      {{- fail "autoscaling needs keda.prometheusUrl" }}
    {{- else if gt (int $w.autoscaling.minReplicas) (int $w.autoscaling.maxReplicas) }}
      {{- fail (printf "the autoscaling of %s has minReplicas above maxReplicas" $w.component) }}
    {{- end }}
  {{- else if and (eq $w.component "prefill") (eq $pool.disaggregate "always") (not $w.replicas) }}
    {{- fail "disaggregate is always, so prefill.replicas must be at least 1" }}
  {{- end }}
{{- end }}
