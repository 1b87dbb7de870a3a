# Four Pods with one NVIDIA GPU each, whose roles the cluster chooses so as to keep these limits.
# KV crosses a socket between them; nvidia-rdma.yaml shows the values that give it RDMA.
limits: {ttftMillis: 1000, gapMillis: 20}

pools:
  default:
    model: Qwen/Qwen3-8B
    device: cuda
    layout: auto
    node:
      replicas: 4
      resources:
        requests: {cpu: 4, memory: 16Gi}
        limits: {nvidia.com/gpu: 1}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
