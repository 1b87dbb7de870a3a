{{/* The commands and variables of vLLM's and SGLang's workers. */}}

{{/* As JSON, the words of a worker's command. Takes pool, role, flags and firstGpu. */}}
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
  "served-model-name" (first $pool.names)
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
  {{- if and (eq $name "served-model-name") (eq $pool.engine "vllm") (gt (len $pool.names) 1) (not (hasKey $.flags $name)) }}
    {{- $words = concat $words (list "--served-model-name") $pool.names }}
  {{- else if kindIs "bool" $value }}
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
{{- else if eq .device "rocm" }}
- {name: UCX_ROCM_IPC_SIGPOOL_MAX_ELEMS, value: inf}
- {name: UCX_ROCM_COPY_SIGPOOL_MAX_ELEMS, value: inf}
{{- end }}
{{- end }}
