{{/*
A workload is a Deployment's values with the layers beneath them merged in, and with its component,
pool, suffix, selector and image. These return JSON.
*/}}

{{/* Takes root, component, device, layers and, for nodes, pool. */}}
{{- define "baton.workload" -}}
{{- $workload := dict }}
{{- range $layer := deepCopy (prepend .layers .root.Values.podDefaults) }}
  {{- range $key := list "extraEnv" "extraEnvFrom" "extraVolumes" "extraVolumeMounts" }}
    {{- $_ := set $layer $key (concat (get $workload $key | default list) (get $layer $key | default list)) }}
  {{- end }}
  {{- $workload = mergeOverwrite $workload $layer }}
{{- end }}
{{- $selector := include "baton.release" .root | fromYaml }}
{{- $_ := set $selector "app.kubernetes.io/component" .component }}
{{- with .pool }}{{ $_ := set $selector "baton/pool" . }}{{ end }}
{{- $suffix := without (list .pool .component) nil "default" | join "-" }}
{{- $version := .root.Values.image.version | default .root.Chart.AppVersion }}
{{- $image := printf "%s:%s-%s" .root.Values.image.repository $version .device }}
{{- merge $workload (dict "component" .component "pool" .pool "suffix" $suffix "selector" $selector "image" $image) | toJson }}
{{- end }}

{{- define "baton.router" -}}
{{- include "baton.workload" (dict "root" . "component" "router" "device" "cpu" "layers" (list .Values.router)) }}
{{- end }}

{{/* A list of those of a pool's layout. Takes root, name, pool and optionally beneath, a lowest layer. */}}
{{- define "baton.layout" -}}
{{- $pool := .pool }}
{{- $components := list "prefill" "decode" }}
{{- if eq $pool.disaggregate "never" }}{{ $components = list "decode" }}{{ end }}
{{- if eq $pool.layout "paired" }}{{ $components = list "pair" }}{{ end }}
{{- if eq $pool.layout "auto" }}{{ $components = list "node" }}{{ end }}
{{- $workloads := list }}
{{- range $components }}
  {{- $layers := list ($.beneath | default dict) $pool.nodes (get $pool .) }}
  {{- $w := include "baton.workload" (dict "root" $.root "component" . "device" $pool.device "pool" $.name "layers" $layers) | fromJson }}
  {{- if $pool.rdma.enabled }}{{ include "baton.addRdma" (dict "workload" $w "rdma" $pool.rdma) }}{{ end }}
  {{- $workloads = append $workloads $w }}
{{- end }}
{{- toJson $workloads }}
{{- end }}

{{/* A list of those that run Baton's engine. */}}
{{- define "baton.nodes" -}}
{{- if .Values.pools.default.enabled }}
  {{- include "baton.layout" (dict "root" . "name" "default" "pool" .Values.pools.default) }}
{{- else }}[]{{ end }}
{{- end }}
