# Two Pods with four nodes and NVIDIA GPUs each. The cluster chooses their roles, so as to keep these limits.
# KV is mapped within a Pod and crosses a socket between Pods; nvidia-rdma.yaml has the values for RDMA.
limits: {ttftMillis: 1000, gapMillis: 20}

pools:
  default:
    model: Qwen/Qwen3-8B
    device: cuda
    layout: auto
    node:
      replicas: 2
      nodesPerPod: 4
      resources:
        requests: {cpu: 16, memory: 64Gi}
        limits: {nvidia.com/gpu: 4}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
