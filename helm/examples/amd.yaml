# Two pairs, each with two AMD GPUs of one host and KV over rocm_ipc.
# The ROCm back end is compiled and checked, but has not yet run on AMD hardware.
pools:
  default:
    model: Qwen/Qwen3-8B
    device: rocm
    layout: paired
    pair:
      replicas: 2
      resources:
        requests: {cpu: 8, memory: 32Gi}
        limits: {amd.com/gpu: 2}
      tolerations:
        - {key: amd.com/gpu, operator: Exists, effect: NoSchedule}
      podSecurityContext:
        supplementalGroups: [44, 109] # the hosts' video and render groups, which own /dev/kfd
