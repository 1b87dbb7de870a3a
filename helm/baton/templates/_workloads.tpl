{{/*
A workload is a Deployment's values with the layers beneath them merged in, and with its component,
selector and image. These return JSON.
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
{{- $version := .root.Values.image.version | default .root.Chart.AppVersion }}
{{- $image := printf "%s:%s-%s" .root.Values.image.repository $version .device }}
{{- merge $workload (dict "component" .component "selector" $selector "image" $image) | toJson }}
{{- end }}

{{- define "baton.router" -}}
{{- include "baton.workload" (dict "root" . "component" "router" "device" "cpu" "layers" (list .Values.router)) }}
{{- end }}

{{/* A list of those of the pool's layout. */}}
{{- define "baton.nodes" -}}
{{- $pool := .Values.pools.default }}
{{- $components := list "prefill" "decode" }}
{{- if eq $pool.disaggregate "never" }}{{ $components = list "decode" }}{{ end }}
{{- if eq $pool.layout "paired" }}{{ $components = list "pair" }}{{ end }}
{{- $workloads := list }}
{{- range $components }}
  {{- $parts := dict "root" $ "component" . "device" $pool.device "pool" "default" "layers" (list $pool.nodes (get $pool .)) }}
  {{- $workloads = append $workloads (include "baton.workload" $parts | fromJson) }}
{{- end }}
{{- toJson $workloads }}
{{- end }}
