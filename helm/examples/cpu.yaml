# Prefill and decode Pods on CPUs. A node starts a thread for each core that it requests.
pools:
  default:
    model: Qwen/Qwen3-0.6B
    device: cpu
    layout: separate
    nodes:
      resources:
        requests: {cpu: 4, memory: 4Gi}
