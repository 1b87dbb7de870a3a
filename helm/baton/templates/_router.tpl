{{/* What a router is told of the pools. */}}

{{/* As JSON, a pool's settings, which are flags for the default pool. Takes root, name and pool. */}}
{{- define "baton.poolSettings" -}}
{{- $pool := .pool }}
{{- $settings := dict
  "pod-selector" ($pool.podSelector | default (include "baton.podSelector" (list .root .name)))
  "served-model-name" (join "," $pool.names)
  "disaggregate" $pool.disaggregate }}
{{- if ne .name "default" }}
  {{- $_ := merge $settings (dict "kind" $pool.engine "ttft-limit" ($pool.limits).ttftMillis "gap-limit" ($pool.limits).gapMillis) }}
{{- end }}
{{- if eq $pool.engine "baton" }}
  {{- $_ := merge $settings (dict
    "model" (regexReplaceAll "^/cache/models(/|$)" $pool.model (printf "%s$1" (include "baton.borrowedPath" .name)))
    "revision" $pool.revision
    "load-format" $pool.loadFormat
    "generation-config" $pool.generationConfig) }}
  {{- $file := include "baton.chatTemplateFile" .name }}
  {{- if hasKey (include "baton.chatTemplates" .root | fromJson) $file }}
    {{- $_ := set $settings "chat-template" (printf "/chat-template/%s" $file) }}
  {{- end }}
{{- else }}
  {{- $_ := merge $settings (dict "bootstrap-port" $pool.bootstrapPort "max-num-seqs" $pool.maxNumSeqs) }}
  {{- /* Under auto, decode workers that are ready first would be taken for plain replicas. */}}
  {{- if and (eq $pool.engine "sglang") (eq $pool.disaggregate "auto") (not $pool.podSelector) }}
    {{- $_ := set $settings "disaggregate" "always" }}
  {{- end }}
{{- end }}
{{- toJson $settings }}
{{- end }}

{{/* As JSON, the args and env for the other pools. Flags carry them, since a variable cannot spell a hyphen. */}}
{{- define "baton.furtherPools" -}}
{{- $args := list }}
{{- $env := list }}
{{- $given := dict }}
{{- range (include "baton.router" . | fromJson).extraEnv }}{{ $_ := set $given .name true }}{{ end }}
{{- range $name, $pool := omit (include "baton.pools" . | fromJson) "default" }}
  {{- range $setting, $value := include "baton.poolSettings" (dict "root" $ "name" $name "pool" $pool) | fromJson }}
    {{- if and $value (or (contains "-" $name) (not (hasKey $given (include "baton.poolVariable" (list $name $setting))))) }}
      {{- $args = append $args (include "baton.flag" (list (printf "pools=%s.%s" $name $setting) $value)) }}
    {{- end }}
  {{- end }}
  {{- with ($pool.apiKey).existingSecret }}
    {{- $secret := dict "secretKeyRef" (dict "name" . "key" $pool.apiKey.key) }}
    {{- $env = append $env (dict "name" (include "baton.poolVariable" (list $name "worker-api-key")) "valueFrom" $secret) }}
  {{- end }}
{{- end }}
{{- dict "args" $args "env" $env | toJson }}
{{- end }}

{{/* Takes a pool's name and a setting. */}}
{{- define "baton.poolVariable" -}}
BATON_POOLS_{{ join "_" . | replace "-" "_" | upper }}
{{- end }}

{{/* As JSON, the texts by their files' names. */}}
{{- define "baton.chatTemplates" -}}
{{- $files := dict }}
{{- range $name, $pool := include "baton.pools" . | fromJson }}
  {{- with $pool.chatTemplate | default (and (eq $name "default") $.Values.router.chatTemplate) }}
    {{- $_ := set $files (include "baton.chatTemplateFile" $name) . }}
  {{- end }}
{{- end }}
{{- toJson $files }}
{{- end }}

{{- define "baton.chatTemplateFile" -}}
{{ ternary "chat_template" . (eq . "default") }}.jinja
{{- end }}

{{/* Where a router mounts a pool's modelCache. Takes the pool's name. */}}
{{- define "baton.borrowedPath" -}}
{{ ternary "/cache/models" (printf "/cache/pools/%s" .) (eq . "default") }}
{{- end }}

{{/*
As JSON, a router's volumes, mounts, env and offline for the models' tokenizers. It needs no
weights, so it stays off a pool's volume unless it has no other source.
*/}}
{{- define "baton.routerStorage" -}}
{{- $volumes := dict }}
{{- $mounts := list }}
{{- $hubCache := "" }}
{{- $offline := false }}
{{- $downloads := false }}
{{- range $name, $pool := include "baton.pools" . | fromJson }}
  {{- if and (eq $pool.engine "baton") (or $pool.offline (isAbs $pool.model)) }}
    {{- $volume := ternary "models" (printf "models-%s" $name) (eq $name "default") }}
    {{- /* A Pod that lists one claim twice may never start. */}}
    {{- range $other, $source := $volumes }}{{ if deepEqual $source $pool.modelCache }}{{ $volume = $other }}{{ end }}{{ end }}
    {{- $_ := set $volumes $volume $pool.modelCache }}
    {{- $mounts = append $mounts (dict "name" $volume "mountPath" (include "baton.borrowedPath" $name) "readOnly" true) }}
    {{- $offline = or $offline $pool.offline }}
    {{- if not (isAbs $pool.model) }}{{ $hubCache = include "baton.borrowedPath" $name }}{{ end }}
  {{- else if eq $pool.engine "baton" }}
    {{- $downloads = true }}
  {{- end }}
{{- end }}
{{- $taken := false }}
{{- range $mounts }}{{ $taken = or $taken (eq .mountPath "/cache/models") }}{{ end }}
{{- if not $taken }}
  {{- $_ := set $volumes "models" dict }}
  {{- $mounts = append $mounts (dict "name" "models" "mountPath" "/cache/models" "readOnly" false) }}
{{- else if $downloads }}
  {{- $hubCache = "/tmp/hub" }}
{{- end }}
{{- $env := ternary list (list (dict "name" "HF_HOME" "value" $hubCache)) (has $hubCache (list "" "/cache/models")) }}
{{- dict "volumes" $volumes "mounts" $mounts "env" $env "offline" (and $offline (not $downloads)) | toJson }}
{{- end }}
