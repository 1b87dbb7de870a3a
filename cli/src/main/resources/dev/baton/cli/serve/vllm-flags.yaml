# What `baton serve` does with the flags of vLLM 0.33, and with older ones that lines still carry.
# docs/vllm.md has the same tables, and VllmPageTest holds it to this file.
#
# The first rule that fits decides, in the order of this file. A rule has:
#   flags     names that take a value; NAME* stands for all that start so, and capitals are variables
#   switches  names that take none; --no-NAME is accepted for each, unless a rule names that
#   values    if given, the rule fits only these
#   becomes   Baton's flag, if it has another name
#   says      for the user

aliases:
  -ac: --attention-config
  -asc: --api-server-count
  -cc: --compilation-config
  -dc: --diffusion-config
  -dcp: --decode-context-parallel-size
  -dp: --data-parallel-size
  -dpa: --data-parallel-address
  -dpb: --data-parallel-backend
  -dpe: --data-parallel-external-lb
  -dph: --data-parallel-hybrid-lb
  -dpl: --data-parallel-size-local
  -dpm: --data-parallel-multi-port-external-lb
  -dpn: --data-parallel-rank
  -dpp: --data-parallel-rpc-port
  -dpr: --data-parallel-start-rank
  -ep: --enable-expert-parallel
  -n: --nnodes
  -O: --optimization-level
  -pcp: --prefill-context-parallel-size
  -pp: --pipeline-parallel-size
  -q: --quantization
  -r: --node-rank
  -sc: --speculative-config
  -tp: --tensor-parallel-size
  --device-memory-utilization: --gpu-memory-utilization
  --num-speculative-tokens: --speculative-config.num_speculative_tokens
  --spec-method: --speculative-config.method
  --spec-model: --speculative-config.model
  --spec-tokens: --speculative-config.num_speculative_tokens
  --speculative-model: --speculative-config.model

honoured:
  - flags: --model --revision --port --gpu-memory-utilization --max-num-seqs --shutdown-timeout --allowed-origins --ssl-certfile --ssl-keyfile --hf-token --download-dir
    says: as in vLLM
  - flags: --host
    says: the default is loopback, not every address. Beyond it, the secrets that are missing are made and printed
  - flags: --served-model-name --api-key
    says: one or several
  - flags: --max-model-len --max-num-batched-tokens
    says: "`8k` is 8,000 and `8K` is 8,192. `auto` and `-1` leave the choice to Baton"
  - flags: --chat-template
    says: a file, or the template itself
  - flags: --config
    says: a YAML file of these flags, which the line overrides
  - flags: --generation-config
    values: auto vllm
    says: as in vLLM
  - flags: --load-format
    values: auto safetensors dummy
    says: as in vLLM
  - flags: --block-size
    values: 16 32 64 128 256
    says: the default is 64
  - flags: --num-gpu-blocks-override
    becomes: --kv-blocks
    says: in blocks of `--block-size`
  - flags: --data-parallel-size
    becomes: --nodes
    says: so many nodes, which take the GPUs in turn and may prefill for each other
  - flags: --pipeline-parallel-size
    becomes: --devices
    says: a stage on each of the first so many GPUs
  - flags: --speculative-config
    becomes: --speculate
    says: with the `method` `ngram`, or a `model` for `eagle3` or `draft_model`. Baton chooses each draft's length
  - flags: VLLM_API_KEY
    becomes: --api-key
    says: unless the line or `BATON_API_KEY` gives one
  - flags: VLLM_PP_LAYER_PARTITION
    becomes: --split
    says: each stage's layers
  - flags: VLLM_MAX_N_SEQUENCES
    becomes: --max-n
    says: choices for a prompt
  - flags: VLLM_MAX_STOP_STRINGS
    becomes: --max-stops
    says: stop strings in a request

accepted:
  - flags: --tensor-parallel-size --decode-context-parallel-size --prefill-context-parallel-size --nnodes
    values: "1"
    says: that is the default
  - flags: --node-rank --cpu-offload-gb --ssl-cert-reqs --sse-keep-alive-interval VLLM_USE_MODELSCOPE VLLM_ALLOW_RUNTIME_LORA_UPDATING VLLM_SERVER_DEV_MODE
    values: 0 false
    says: that is the default
  - flags: --runner --task --convert
    values: auto generate none
    says: that is the default
  - flags: --logprobs-mode
    values: raw_logprobs
    says: that is the default
  - flags: --response-role
    values: assistant
    says: that is the default
  - flags: --dtype --kv-cache-dtype
    values: auto bfloat16
    says: the type follows the stored weights
  - flags: --tokenizer-mode --config-format --load-format
    values: auto hf slow fastsafetensors instanttensor runai_streamer
    says: Baton reads the folder as transformers saves it
  - flags: --allowed-methods --allowed-headers
    values: '["*"] *'
    says: a page of an allowed origin may use all that the API has
  - flags: --tool-call-parser --reasoning-parser --chat-template-content-format
    switches: --enable-auto-tool-choice --enable-reasoning
    says: the formats of tool calls and of thinking are found from the chat template
  - flags: --code-revision --model-impl
    switches: --trust-remote-code
    says: Baton runs no code from a model's folder
  - switches: --enable-prefix-caching --enable-chunked-prefill --async-scheduling --enable-prompt-tokens-details --enable-request-id-headers --enable-ssl-refresh
    says: it is always on
  - flags: --seed
    says: only a request's own `seed` makes its answer repeat
  - flags: --max-logprobs
    values: "20"
    says: that is the limit
  - flags: --scheduling-policy
    says: waiting requests go by their `priority`, and then in order
  - flags: --long-prefill-token-threshold --max-num-partial-prefills --max-long-partial-prefills --max-num-scheduled-tokens --prefill-schedule-interval --performance-mode --stream-interval --watermark
    switches: --long-prefill-token-threshold-adaptive --scheduler-reserve-full-isl
    says: steps are sized to keep `--gap-limit` and `--ttft-limit`, and each token is sent at once
  - flags: --compilation-config --optimization-level --attention-backend --attention-config --kernel-config --moe-backend --linear-backend --cudagraph-capture-sizes --cuda-graph-sizes --max-cudagraph-capture-size --max-seq-len-to-capture --ir-op-priority --sparse-indexer-topk-backend --gdn-prefill-backend --kda-* --mamba-* --guided-decoding-backend --structured-outputs-config.backend
    switches: --enforce-eager --disable-cascade-attn --enable-flashinfer-autotune --monokernel --use-fp64-gumbel
    says: Baton has its own kernels, graphs and grammars
  - flags: --swap-space --prefix-caching-hash-algo --prefix-cache-retention-interval --prefix-match-unit VLLM_CPU_KVCACHE_SPACE
    switches: --disable-hybrid-kv-cache-manager --enable-cumem-allocator
    says: Baton has its own KV pool, which `--kv-blocks` sizes
  - flags: --safetensors-* --max-parallel-loading-workers --ignore-patterns --model-loader-extra-config --pt-load-map-location
    switches: --use-tqdm-on-load
    says: Baton has its own loader
  - flags: --distributed-executor-backend --api-server-count --renderer-num-workers --all2all-backend --eplb-config --expert-placement-strategy --dbo-* --dcp-* --ubatch-size --distributed-timeout-seconds --data-parallel-backend --data-parallel-rpc-port --master-port --dp-* --cpu-distributed-timeout-seconds --cp-kv-cache-interleave-size
    switches: --enable-expert-parallel --enable-ep-weight-filter --enable-eplb --enable-dbo --disable-custom-all-reduce --disable-nccl-for-dp-synchronization
    says: each node is one process with the whole model, all experts included
  - flags: --limit-mm-per-prompt --mm-* --media-io-kwargs --allowed-local-media-path --allowed-media-domains --video-pruning-*
    switches: --language-model-only --disable-chunked-mm-input --skip-mm-profiling --interleave-mm-strings
    says: Baton serves only text, and a request with other media gets a 400
  - flags: --uvicorn-log-level --log-level --max-log-len --disable-access-log-for-endpoints --jit-monitor-mode
    switches: --disable-log-requests --enable-log-requests --disable-log-stats --disable-uvicorn-access-log --log-error-stack --aggregate-engine-logging --enable-logging-iteration-details --enable-log-deltas
    says: Baton has its own log, and `LOGGING_LEVEL_DEV_BATON_REQUESTS=debug` adds a line for each request
  - flags: --show-hidden-metrics-for-version --kv-cache-metrics-sample
    switches: --kv-cache-metrics --cudagraph-metrics --enable-mfu-metrics --disable-fastapi-docs --enable-offline-docs
    says: "`/metrics` and `/openapi.json` are always the same"

refused:
  - flags: --tensor-parallel-size --decode-context-parallel-size --prefill-context-parallel-size
    says: tensor and context parallelism are not built yet. Use `--pipeline-parallel-size N` to split the layers over N GPUs, or `--data-parallel-size N` if the model fits one
  - flags: --quantization --quantization-config
    switches: --allow-deprecated-quantization
    says: quantization is not built yet. Use the model's BF16 or F16 release, or keep vLLM behind `baton router --pool vllm`
  - flags: --kv-cache-dtype --kv-cache-dtype-skip-layers
    switches: --calculate-kv-scales
    says: KV has the model's own precision. Leave it out, or lower `--max-model-len` if the pool is then too small
  - flags: --dtype
    says: a GPU computes in F16 for F16 weights and otherwise in BF16. Leave it out, or save the weights in that type
  - flags: --block-size
    says: use 16, 32, 64, 128 or 256
  - flags: --kv-cache-memory-bytes
    says: use `--kv-blocks N` or `--gpu-memory-utilization F`
  - switches: --no-enable-prefix-caching
    says: the prefix cache is always on. Leave it out, and give requests their own `cache_salt` to keep tenants or a benchmark's prompts apart
  - flags: --cpu-offload-* --offload-* --kv-offloading-*
    says: weights and KV stay on the device. Use `--pipeline-parallel-size N` for more room
  - flags: --device-ids
    says: use `CUDA_VISIBLE_DEVICES` or `HIP_VISIBLE_DEVICES`
  - flags: --kv-transfer-config --kv-events-config --ec-*
    says: the hand-off and cache-aware routing are built in. Use `--prefill N --decode M`, or `baton prefill` and `baton decode` on several hosts
  - flags: --nnodes --node-rank --master-addr --data-parallel-*
    switches: --headless
    says: a node lives on one host. Run `baton node` on each host, and `baton router` in front of them
  - flags: --max-num-active-seqs
    says: use `--max-num-seqs N`
  - flags: --max-num-queued-reqs --max-num-queued-tokens
    says: use `--max-queued N`, which counts only the requests that wait
  - flags: --tokenizer --tokenizer-revision --tokenizer-mode --config-format --load-format --hf-config-path VLLM_USE_MODELSCOPE VLLM_MODEL_REDIRECT_PATH
    says: Baton reads `config.json`, `tokenizer.json` and safetensors weights from one folder or Hugging Face repository. Leave it out if the model has those, or put them in a folder and serve that
  - flags: --hf-overrides --model-class-overrides --rope-scaling --rope-theta
    switches: --disable-sliding-window
    says: make the change in `config.json`, in a copy of the model's folder
  - flags: --generation-config --override-generation-config
    says: put the values in `generation_config.json` in a copy of the model's folder, or send them with each request
  - flags: --default-chat-template-kwargs --reasoning-effort-map --reasoning-config --response-role VLLM_SYSTEM_START_DATE
    switches: --trust-request-chat-template
    says: set it in a template of your own, with `--chat-template FILE`, or send `chat_template_kwargs` with each request
  - flags: --tool-parser-plugin --reasoning-parser-plugin
    says: Baton loads no plugins, and finds the formats from the chat template. Leave it out, and see at the start which it has found
  - flags: --tool-strict-level --tool-server
    switches: --exclude-tools-when-tool-choice-none
    says: each request brings its own `tools`, marks them `strict`, and runs them itself. Leave it out
  - flags: --structured-outputs-config --guided-decoding-*
    says: grammars have no settings. Leave it out, and put the constraint in each request's schema
  - switches: --return-tokens-as-token-ids --enable-force-include-usage
    says: send `return_tokens_as_token_ids` or `stream_options.include_usage` with each request
  - flags: --max-logprobs --logprobs-mode
    says: a request gets up to 20 alternatives, with the model's raw log-probabilities. Leave it out
  - flags: --fingerprint-mode --fingerprint-value
    says: "`system_fingerprint` always names the model, its revision and its digest. Leave it out"
  - flags: --lora-* --max-loras --max-lora-* --max-cpu-loras --default-mm-loras VLLM_ALLOW_RUNTIME_LORA_UPDATING
    switches: --enable-lora --fully-sharded-loras --specialize-active-lora
    says: Baton loads no adapters. Merge each into its base model, or keep vLLM behind `baton router --pool vllm`
  - flags: --runner --convert --task --pooler-config --diffusion-config --logits-processors --io-processor-plugin --worker-cls --worker-extension-cls --scheduler-cls --additional-config --watermark-config --weight-transfer-config --sleep-* VLLM_PLUGINS VLLM_SERVER_DEV_MODE
    switches: --omni --enable-prompt-embeds --enable-mm-embeds --enable-sleep-mode --enable-return-routed-experts --skip-tokenizer-init --tokens-only
    says: Baton's engine only generates text, and loads no plugins. Keep vLLM for this, behind `baton router --pool vllm`
  - flags: --middleware --root-path --uds --ssl-ca-certs --ssl-cert-reqs --ssl-ciphers --allowed-methods --allowed-headers --sse-keep-alive-interval --grpc-port
    switches: --allow-credentials --grpc
    says: the router serves HTTP or HTTPS on a port, with API keys. Put a proxy in front of it for this
  - flags: VLLM_HTTP_MAX_REQUEST_BODY_SIZE VLLM_MAX_COMPLETION_PROMPTS
    says: use `--max-body-mib N` and `--max-choices N`
  - flags: --otlp-traces-endpoint --collect-detailed-traces
    says: set `OTEL_EXPORTER_OTLP_ENDPOINT` to a collector's OTLP/HTTP address
  - flags: --log-config-file --logging-config
    switches: --enable-log-outputs
    says: Baton logs to its standard streams, and never logs an answer. Leave it out
  - flags: --numa-bind-*
    switches: --numa-bind
    says: start Baton under `numactl`
  - flags: --fault-tolerance-config --watchdog-config --elastic-ep-max-dp-size
    switches: --enable-fault-tolerance --enable-elastic-ep
    says: failover is always on, and nodes may join and leave. Leave it out; `--pass-timeout` says when a node is stuck
  - flags: --custom-histogram-buckets --profiler-config
    switches: --enable-server-load-tracking --enable-per-request-metrics --enable-tokenizer-info-endpoint
    says: use `/metrics`, `/admin/requests` and `/v1/models`
