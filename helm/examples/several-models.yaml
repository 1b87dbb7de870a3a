# Four models behind one router: the default and a larger one on Baton's engine, one on SGLang workers
# that the chart deploys, and one on vLLM workers that already run in the namespace.
# RDMA needs a device plugin and a namespace that is "privileged".
pools:
  qwen-8b:
    engine: baton
    model: Qwen/Qwen3-8B
    servedModelName: [qwen3-8b, chat]
    device: cuda
    layout: auto
    limits: {ttftMillis: 1000, gapMillis: 20}
    node:
      replicas: 2
      resources:
        requests: {cpu: 4, memory: 16Gi}
        limits: {nvidia.com/gpu: 1}
  glm:
    engine: sglang
    image: lmsysorg/sglang:v1.0.1
    model: zai-org/GLM-4.5-FP8
    gpusPerWorker: 8
    rdma:
      enabled: true
      resources: {rdma/shared_ib: 1}
    nodes:
      resources:
        requests: {cpu: 32, memory: 256Gi}
        limits: {nvidia.com/gpu: 8}
  deepseek:
    engine: vllm
    podSelector: app=deepseek # each Pod also has the label baton.dev/role: prefill or decode
