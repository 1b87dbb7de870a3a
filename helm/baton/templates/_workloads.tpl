{{/*
A workload is a Deployment's values with the layers beneath them merged in, and with its component,
pool, suffix, selector and image. These return JSON.
*/}}

{{/* Takes root, component, device, layers and, for nodes, pool. */}}
{{- define "baton.workload" -}}
{{- $workload := dict }}
{{- range $layer := deepCopy (prepend .layers .root.Values.podDefaults) }}
  {{- range $key := list "extraEnv" "extraEnvFrom" "extraVolumes" "extraVolumeMounts" "initContainers" }}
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

{{/* Not JSON: the subcommand of `baton` that a workload runs. */}}
{{- define "baton.command" -}}
{{ ternary "group" .component (gt (int (.nodesPerPod | default 1)) 1) }}
{{- end }}
