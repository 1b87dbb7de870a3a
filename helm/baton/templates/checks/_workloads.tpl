{{/* Each of these takes root, workload and pool. */}}

{{- define "baton.checkNodes" -}}
{{- $w := .workload }}
{{- $each := int ($w.nodesPerPod | default 1) }}
{{- if and (gt $each 1) (ne $w.component "node") }}
  {{- fail (printf "%s: nodesPerPod needs layout auto, and belongs under node" $w.path) }}
{{- else if and (gt $each 1) $w.devices }}
  {{- fail (printf "devices would put all the nodes of a Pod on the same GPUs: set %s.nodesPerPod to 1" $w.path) }}
{{- end }}
{{- $least := ternary $w.autoscaling.minReplicas $w.replicas $w.autoscaling.enabled | int }}
{{- $needed := get (dict "node" 2 "prefill" 1) $w.component | default 0 }}
{{- if and (eq .pool.disaggregate "always") (lt (mul $least $each) $needed) }}
  {{- fail (printf "disaggregate is always, so %s.%s must be at least %d" $w.path (ternary "autoscaling.minReplicas" "replicas" $w.autoscaling.enabled) $needed) }}
{{- end }}
{{- end }}

{{- define "baton.checkFlags" -}}
{{- $w := .workload }}
{{- $command := include "baton.command" $w }}
{{- $known := .root.Files.Get "files/flags.yaml" | fromYaml }}
{{- range $flag, $_ := $w.flags }}
  {{- $commands := get $known $flag | default list }}
  {{- if not (has $command $commands) }}
    {{- $cure := printf "correct or remove it; `baton %s --help` lists them" $command }}
    {{- if has $flag (list "ttft-limit" "gap-limit") }}
      {{- $cure = printf "set limits.%sMillis" (trimSuffix "-limit" $flag) }}
    {{- else if has $flag (list "tensor-parallel-size" "pipeline-parallel-size") }}
      {{- $cure = "Baton's engine splits a model by layers, so list its GPUs in devices, such as [0, 1]" }}
    {{- else if has "router" $commands }}
      {{- $cure = "move it to router.flags" }}
    {{- else if and $commands (not $w.pool) }}
      {{- $cure = "move it to a pool's nodes.flags" }}
    {{- else if $commands }}
      {{- $cure = printf "remove it, since it is only for %s" (join ", " $commands) }}
    {{- end }}
    {{- fail (printf "%s gets --%s, which is no flag of `baton %s`: %s" $w.path $flag $command $cure) }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "baton.checkAutoscaling" -}}
{{- $w := .workload }}
{{- $name := printf "%s-%s" (include "baton.fullname" .root) $w.suffix }}
{{- if not .root.Values.keda.prometheusUrl }}
  {{- fail (printf "%s.autoscaling needs keda.prometheusUrl" $w.path) }}
{{- else if not (hasKey $w.autoscaling "behavior") }}
  {{- include "baton.refuseOldDefaults" . }}
{{- else if gt (int $w.autoscaling.minReplicas) (int $w.autoscaling.maxReplicas) }}
  {{- fail (printf "%s.autoscaling has minReplicas above maxReplicas" $w.path) }}
{{- else if gt (len $name) 63 }}
  {{- fail (printf "KEDA takes names of up to 63 characters, and %s has %d: shorten the pool's name, or set fullnameOverride" $name (len $name)) }}
{{- end }}
{{- end }}

{{/* For a value that is newer than the installed release. */}}
{{- define "baton.refuseOldDefaults" -}}
{{- fail "--reuse-values has kept an older chart's defaults: upgrade with --reset-then-reuse-values" }}
{{- end }}
