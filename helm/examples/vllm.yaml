# vLLM in place of Baton's engine: two Pods, each with a prefill and a decode worker on four NVIDIA GPUs
# apiece, and KV over cuda_ipc. For AMD, set device: rocm, an image with UCX 1.23 or newer, and amd.com/gpu.
pools:
  default:
    enabled: false
  qwen:
    engine: vllm
    image: vllm/vllm-openai:v0.35.0
    model: Qwen/Qwen3-235B-A22B-FP8
    layout: paired
    gpusPerWorker: 4
    nodes:
      flags: {max-model-len: 32768, enable-auto-tool-choice: true, tool-call-parser: hermes}
    pair:
      replicas: 2
      resources:
        requests: {cpu: 32, memory: 256Gi}
        limits: {nvidia.com/gpu: 8}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
