# Two pairs, each with two NVIDIA GPUs of one host and KV over cuda_ipc.
pools:
  default:
    model: Qwen/Qwen3-8B
    device: cuda
    layout: paired
    pair:
      replicas: 2
      resources:
        requests: {cpu: 8, memory: 32Gi}
        limits: {nvidia.com/gpu: 2}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
