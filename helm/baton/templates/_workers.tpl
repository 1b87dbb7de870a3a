{{/* Pools of vLLM and SGLang workers. These return JSON unless they say otherwise. */}}

{{/* By name, each with workerPoolDefaults beneath it. */}}
{{- define "baton.workerPools" -}}
{{- $pools := dict }}
{{- range $name, $own := omit .Values.pools "default" }}
  {{- $pool := mergeOverwrite (deepCopy $.Values.workerPoolDefaults) (deepCopy $own) }}
  {{- if $pool.enabled }}{{ $_ := set $pools $name $pool }}{{ end }}
{{- end }}
{{- toJson $pools }}
{{- end }}

{{/* A list of the workloads of those that the chart deploys. */}}
{{- define "baton.workers" -}}
{{- $workloads := list }}
{{- range $name, $pool := include "baton.workerPools" . | fromJson }}
  {{- if not $pool.podSelector }}
    {{- $parts := dict "root" $ "name" $name "pool" $pool "beneath" (dict "image" $pool.image) }}
    {{- $workloads = concat $workloads (include "baton.layout" $parts | fromJsonArray) }}
  {{- end }}
{{- end }}
{{- toJson $workloads }}
{{- end }}

{{/* The words of a worker's command. Takes pool, role, flags and firstGpu. */}}
{{- define "baton.workerCommand" -}}
{{- $pool := .pool }}
{{- $gpus := int $pool.gpusPerWorker }}
{{- $prefills := eq .role "prefill" }}
{{- $transfers := ne $pool.disaggregate "never" }}
{{- $words := list }}
{{- $flags := dict
  "host" "$(POD_IP)"
  "port" (ternary 8100 8200 $prefills)
  "revision" $pool.revision
  "served-model-name" ($pool.servedModelName | default $pool.model)
  "tensor-parallel-size" $gpus }}

{{- if eq $pool.engine "vllm" }}
  {{- $words = list "env" (printf "VLLM_NIXL_SIDE_CHANNEL_PORT=%d" (ternary 5600 5700 $prefills)) "vllm" "serve" $pool.model }}
  {{- $flags = merge $flags (dict "enable-prompt-tokens-details" true "shutdown-timeout" (int $pool.drainSeconds)) }}
  {{- if $transfers }}
    {{- $_ := set $flags "kv-transfer-config" (dict "kv_connector" "NixlConnector" "kv_role" (ternary "kv_producer" "kv_consumer" $prefills)) }}
  {{- end }}
  {{- /* Not CUDA_VISIBLE_DEVICES: both workers must see both GPUs. */}}
  {{- with .firstGpu }}
    {{- $_ := set $flags "device-ids" (untilStep . (int (add . $gpus)) 1 | join ",") }}
  {{- end }}
{{- else }}
  {{- $words = list "sglang" "serve" }}
  {{- $flags = merge $flags (dict "model-path" $pool.model "enable-metrics" true "enable-cache-report" true) }}
  {{- if $transfers }}
    {{- $flags = merge $flags (dict "disaggregation-mode" .role "disaggregation-transfer-backend" "nixl" "disaggregation-bootstrap-port" (int $pool.bootstrapPort)) }}
  {{- end }}
  {{- with .firstGpu }}{{ $_ := set $flags "base-gpu-id" . }}{{ end }}
  {{- if $pool.apiKey.existingSecret }}{{ $_ := set $flags "api-key" "$(SGLANG_API_KEY)" }}{{ end }}
{{- end }}

{{- range $name, $value := mergeOverwrite $flags (deepCopy .flags) }}
  {{- if kindIs "bool" $value }}
    {{- if $value }}{{ $words = append $words (printf "--%s" $name) }}{{ end }}
  {{- else if not (has $value (list "" nil)) }}
    {{- $words = append $words (include "baton.flag" (list $name $value)) }}
  {{- end }}
{{- end }}
{{- toJson $words }}
{{- end }}

{{/* As YAML, the variables of a pool's workers. Takes the pool. */}}
{{- define "baton.workerEnv" -}}
# The root is read-only, and the user has no name.
- {name: HOME, value: /cache/kernels}
- {name: USER, value: baton}
- {name: HF_HOME, value: /cache/models}
{{- if eq .engine "vllm" }}
- {name: VLLM_NIXL_SIDE_CHANNEL_HOST, value: $(POD_IP)}
{{- else }}
- {name: SGLANG_HOST_IP, value: $(POD_IP)}
- {name: SGLANG_ENABLE_HEALTH_ENDPOINT_GENERATION, value: "false"}
- {name: SGLANG_ENABLE_REQUEST_HEADER_OVERRIDES, value: "1"}
{{- end }}
{{- if .apiKey.existingSecret }}
- name: {{ upper .engine }}_API_KEY
  valueFrom: {secretKeyRef: {name: {{ quote .apiKey.existingSecret }}, key: {{ quote .apiKey.key }}}}
{{- end }}
# docs/kubernetes.md says what each of these prevents.
- {name: UCX_RNDV_THRESH, value: inf}
- {name: UCX_RMA_PPLN_ENABLE, value: "n"}
{{- if eq .device "cuda" }}
- {name: UCX_CUDA_IPC_ENABLE_GET_ZCOPY, value: "on"}
{{- else }}
- {name: UCX_ROCM_IPC_SIGPOOL_MAX_ELEMS, value: inf}
- {name: UCX_ROCM_COPY_SIGPOOL_MAX_ELEMS, value: inf}
{{- end }}
{{- end }}

{{/* As YAML, the variables that tell a router of every such pool. */}}
{{- define "baton.workerPoolsEnv" -}}
{{- range $name, $pool := include "baton.workerPools" . | fromJson }}
{{- $prefix := printf "BATON_POOLS_%s_" (upper $name) }}
{{- $settings := dict
  "KIND" $pool.engine
  "POD_SELECTOR" ($pool.podSelector | default (include "baton.podSelector" (list $ $name)))
  "SERVED_MODEL_NAME" ($pool.servedModelName | default $pool.model)
  "DISAGGREGATE" $pool.disaggregate
  "TTFT_LIMIT" ($pool.limits).ttftMillis
  "GAP_LIMIT" ($pool.limits).gapMillis
  "BOOTSTRAP_PORT" (int $pool.bootstrapPort)
  "MAX_NUM_SEQS" (int $pool.maxNumSeqs) }}
{{- /* Under auto, decode workers that are ready first would be taken for plain replicas. */}}
{{- if and (eq $pool.engine "sglang") (eq $pool.disaggregate "auto") (not $pool.podSelector) }}
  {{- $_ := set $settings "DISAGGREGATE" "always" }}
{{- end }}
{{- range $setting, $value := $settings }}
{{- if $value }}
- {name: {{ $prefix }}{{ $setting }}, value: {{ quote $value }}}
{{- end }}
{{- end }}
{{- if $pool.apiKey.existingSecret }}
- name: {{ $prefix }}WORKER_API_KEY
  valueFrom: {secretKeyRef: {name: {{ quote $pool.apiKey.existingSecret }}, key: {{ quote $pool.apiKey.key }}}}
{{- end }}
{{- end }}
{{- end }}
