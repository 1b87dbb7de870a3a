# Prefill and decode Pods on CPUs. A node starts a thread for each core that it requests.
pools:
  default:
    model: Qwen/Qwen3-0.6B
    device: cpu
    layout: separate
    nodes:
      resources:
        # 1.1 GiB of weights, up to 4.4 GiB of KV for the whole context, and the JVM.
        requests: {cpu: 4, memory: 7Gi}
