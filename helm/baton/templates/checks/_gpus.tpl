{{/* Takes root, workload and pool, which is empty for routers. */}}
{{- define "baton.checkGpus" -}}
{{- $w := .workload }}
{{- $gpus := include "baton.gpus" . | fromJson }}
{{- $native := eq (toString $w.engine) "baton" }}
{{- $device := and $native $w.flags.device | default .pool.device | default "cpu" | toString | lower }}
{{- $limits := printf "%s.resources.limits" $w.path }}
{{- $resource := get (dict "cuda" "nvidia.com/gpu" "rocm" "amd.com/gpu") $device }}

{{- if and (eq $device "cpu") $gpus.name }}
  {{- if not $w.pool }}
    {{- fail (printf "routers would hold %s and never use it: move that limit to a pool's nodes.resources" $gpus.name) }}
  {{- end }}
  {{- fail (printf "%s asks for %s, but its device is cpu: set pools.%s.device to %s, or remove that limit"
    $w.path $gpus.name $w.pool (ternary "rocm" "cuda" (hasPrefix "amd.com/" $gpus.name))) }}
{{- else if and $resource (hasPrefix (ternary "amd.com/" "nvidia.com/" (eq $device "cuda")) $gpus.name) }}
  {{- fail (printf "%s asks for %s, but its device is %s: set pools.%s.device to %s, or ask for %s"
    $w.path $gpus.name $device $w.pool (ternary "rocm" "cuda" (eq $device "cuda")) $resource) }}
{{- else if and $resource (not $gpus.uncounted) }}
  {{- $count := int $gpus.count }}
  {{- $ranks := include (ternary "baton.nodeGpus" "baton.workerGpus" $native) . | int }}
  {{- $each := int ($w.nodesPerPod | default 1) }}
  {{- if not $count }}
    {{- fail (printf "%s has the device %s but no GPU: set %s to {%s: %d}, give it resources.claims, or set pools.%s.device to cpu"
      $w.path $device $limits $resource (max $ranks $each) $w.pool) }}
  {{- else if gt $ranks $count }}
    {{- fail (printf "%s needs %d GPUs for its ranks and has %d: raise %s in %s, or %s" $w.path $ranks $count $gpus.name $limits
      (ternary "name fewer devices, counting from 0" "lower gpusPerWorker or the parallel sizes in flags" $native)) }}
  {{- else if and (eq $w.component "node") (gt $count $each) (not $w.devices) (not $w.flags.devices) }}
    {{- fail (printf "a Pod of %s would use %d of its %d GPUs: set its nodesPerPod, or its devices" $w.path $each $count) }}
  {{- end }}
{{- end }}
{{- end }}

{{/*
As JSON, what a workload asks for: the name of a resource that is surely a GPU, the count of whole
GPUs or slices, and uncounted if something else may bring GPUs, in a number that is unknown here.
*/}}
{{- define "baton.gpus" -}}
{{- $w := .workload }}
{{- $gpus := dict "name" "" "count" 0 }}
{{- /* A runtime class gives all of a host's GPUs to an image that asks for them, which Baton's do not. */}}
{{- $signs := list $w.securityContext.privileged (and (ne (toString $w.engine) "baton") $w.runtimeClassName) }}
{{- range $name, $amount := $w.resources.limits }}
  {{- if and $amount (ne (toString $amount) "0") }}
    {{- if regexMatch `^nvidia\.com/(gpu(\.shared)?$|mig-)|^amd\.com/(gpu$|[scdqt]px_)` $name }}
      {{- $gpus = dict "name" $name "count" (add $gpus.count $amount) }}
    {{- else if and (contains "/" $name) (not (hasPrefix "rdma/" $name)) (not (hasKey (($.pool.rdma).resources | default dict) $name)) }}
      {{- $signs = append $signs true }}
      {{- if and (not $gpus.name) (regexMatch "(?i)/.*gpu" $name) }}{{ $_ := set $gpus "name" $name }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $w.extraEnv }}{{ $signs = append $signs (has .name (list "NVIDIA_VISIBLE_DEVICES" "AMD_VISIBLE_DEVICES")) }}{{ end }}
{{- range $w.extraVolumes }}{{ $signs = append $signs (regexMatch "^/dev/(kfd|nvidia)" (dig "hostPath" "path" "" .)) }}{{ end }}
{{- range keys $w.podAnnotations }}{{ $signs = append $signs (regexMatch `(?i)gpu|^cdi\.k8s\.io/` .) }}{{ end }}
{{- /* A device plugin that counts GPUs also hides the others. */}}
{{- set $gpus "uncounted" (or (not (empty $w.resources.claims)) (and (not $gpus.count) (not (empty (compact $signs))))) | toJson }}
{{- end }}

{{/* The GPUs that Baton's nodes in one Pod name, which is one more than the highest index. */}}
{{- define "baton.nodeGpus" -}}
{{- $w := .workload }}
{{- $shared := $w.flags.devices | default $w.devices }}
{{- $lists := list $shared (get $w.flags "device-index") }}
{{- if eq $w.component "pair" }}
  {{- $lists = list }}
  {{- range $role := list "prefill" "decode" }}
    {{- $lists = append $lists (get $w.flags (printf "%s-devices" $role) | default (get $.pool $role).devices | default $shared) }}
  {{- end }}
{{- end }}
{{- $highest := 0 }}
{{- range $lists }}{{ range regexFindAll "[0-9]+" (toJson .) -1 }}{{ $highest = max $highest (atoi .) }}{{ end }}{{ end }}
{{- add1 $highest }}
{{- end }}

{{/* The GPUs that the ranks of the workers in one Pod take. A pair's decode worker starts at gpusPerWorker. */}}
{{- define "baton.workerGpus" -}}
{{- $paired := eq .workload.component "pair" }}
{{- $most := 1 }}
{{- range $role := ternary (list "prefill" "decode") (list .workload.component) $paired }}
  {{- $flags := mergeOverwrite (deepCopy $.workload.flags) (dig $role "flags" dict $.pool) }}
  {{- $tensor := get $flags "tp-size" | default (get $flags "tensor-parallel-size") | default $.pool.gpusPerWorker }}
  {{- $pipeline := get $flags "pp-size" | default (get $flags "pipeline-parallel-size") | default 1 }}
  {{- $data := get $flags "data-parallel-size-local" | default (get $flags "dp-size") | default (get $flags "data-parallel-size") | default 1 }}
  {{- /* Then SGLang's data parallel ranks are its tensor parallel ones, and vLLM's are other Pods. */}}
  {{- if pick $flags "enable-dp-attention" "data-parallel-rank" "data-parallel-external-lb" }}{{ $data = 1 }}{{ end }}
  {{- $follows := and $paired (eq $role "decode") (not (pick $flags "device-ids" "base-gpu-id")) }}
  {{- $ranks := div (mul $tensor $pipeline $data) ($flags.nnodes | default 1) }}
  {{- $most = max $most (add $ranks (ternary $.pool.gpusPerWorker 0 $follows)) }}
{{- end }}
{{- $most }}
{{- end }}
