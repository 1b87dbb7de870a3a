{{/* Parts that routers' and nodes' Pods share. Each takes root and workload, and what it names. */}}

{{/* A Deployment down to its Pods' metadata. Takes graceSeconds. */}}
{{- define "baton.deployment" -}}
{{- $w := .workload -}}
apiVersion: apps/v1
kind: Deployment
{{ include "baton.metadata" (dict "root" .root "suffix" $w.suffix "labels" $w.selector) }}
spec:
  {{- if not (dig "autoscaling" "enabled" false $w) }}
  replicas: {{ int $w.replicas }}
  {{- end }}
  minReadySeconds: {{ int $w.rollout.minReadySeconds }}
  {{- /* A new Pod may have to wait for an old one's GPU, and then load its model. */}}
  progressDeadlineSeconds: {{ add .graceSeconds $w.rollout.minReadySeconds (mul $w.probes.startup.periodSeconds $w.probes.startup.failureThreshold) }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {{- pick $w.rollout "maxSurge" "maxUnavailable" | toYaml | nindent 6 }}
  selector:
    matchLabels: {{- toYaml $w.selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (dict) $w.selector $w.podLabels (.root.Values.commonLabels | default dict) | toYaml | nindent 8 }}
      annotations: {{- toYaml $w.podAnnotations | nindent 8 }}
{{- end }}

{{/* Takes volumes, and what a container takes. */}}
{{- define "baton.pod" -}}
{{- $w := .workload -}}
# A Service named baton would otherwise set BATON_PORT=tcp://… in every Pod beside it.
enableServiceLinks: false
securityContext: {{- toYaml $w.podSecurityContext | nindent 2 }}
{{- with .root.Values.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $key, $value := pick $w "nodeSelector" "tolerations" "affinity" "priorityClassName" "runtimeClassName" "schedulerName" "resourceClaims" }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- with $w.topologySpreadConstraints }}
topologySpreadConstraints:
  {{- range . }}
  - {{ mergeOverwrite (deepCopy .) (dict "labelSelector" (.labelSelector | default (dict "matchLabels" $w.selector))) | toYaml | indent 4 | trim }}
  {{- end }}
{{- end }}
{{- with $w.initContainers }}
{{- $main := pick (include "baton.anyContainer" $ | fromYaml) "image" "imagePullPolicy" "securityContext" "volumeMounts" }}
initContainers:
  {{- range $own := . }}
  {{- range $key, $value := $main }}{{ if not (hasKey $own $key) }}{{ $_ := set $own $key $value }}{{ end }}{{ end }}
  - {{ toYaml $own | indent 4 | trim }}
  {{- end }}
{{- end }}
volumes:
  - {name: tmp, emptyDir: {}}
  {{- range $name, $source := .volumes }}
  - {{ merge (dict "name" $name) ($source | default (dict "emptyDir" dict)) | toYaml | indent 4 | trim }}
  {{- end }}
  {{- with $w.extraVolumes }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}

{{/* Takes a name and a value. As JSON, or a million would print as 1e+06. */}}
{{- define "baton.flag" -}}
{{- $value := last . }}
{{- printf "--%s=%s" (first .) (ternary (toString $value) (toJson $value) (kindIs "string" $value)) }}
{{- end }}

{{/* One that runs `baton`. Takes flags, optionally further args, and what the next takes. */}}
{{- define "baton.container" -}}
{{ include "baton.anyContainer" . }}
args:
  - {{ .command }}
  {{- range $name, $value := mergeOverwrite .flags (.workload.flags | default dict) }}
  {{- if not (has $value (list "" nil)) }}
  - {{ include "baton.flag" (list $name $value) | quote }}
  {{- end }}
  {{- end }}
  {{- range .args }}
  - {{ quote . }}
  {{- end }}
{{- end }}

{{/* Takes command, secrets (their names in the values) and mounts, and optionally env and offline. */}}
{{- define "baton.anyContainer" -}}
{{- $w := .workload -}}
name: {{ .command }}
image: {{ $w.image | quote }}
imagePullPolicy: {{ .root.Values.image.pullPolicy }}
env: {{- include "baton.env" . | nindent 2 }}
{{- with $w.extraEnvFrom }}
envFrom: {{- toYaml . | nindent 2 }}
{{- end }}
resources: {{- toYaml $w.resources | nindent 2 }}
securityContext: {{- toYaml $w.securityContext | nindent 2 }}
volumeMounts:
  {{- concat (list (dict "name" "tmp" "mountPath" "/tmp")) .mounts ($w.extraVolumeMounts | default list) | toYaml | nindent 2 }}
{{- end }}

{{/* The port opens once the model has loaded. Takes port, ready (a route) and scheme. */}}
{{- define "baton.probes" -}}
{{- $probes := .workload.probes -}}
startupProbe:
  tcpSocket: {port: {{ .port }}}
  {{- toYaml $probes.startup | nindent 2 }}
readinessProbe:
  httpGet: {path: {{ .ready }}, port: {{ .port }}, scheme: {{ .scheme }}}
  {{- toYaml $probes.readiness | nindent 2 }}
livenessProbe:
  httpGet: {path: /live, port: {{ .port }}, scheme: {{ .scheme }}}
  {{- toYaml $probes.liveness | nindent 2 }}
{{- end }}
