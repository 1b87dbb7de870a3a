# Prefill and decode Pods with one NVIDIA GPU each, which scale on their own, with KV over RDMA.
# It needs KEDA, the Prometheus operator, an RDMA device plugin and a namespace that is "privileged".
# The names of the claim, the device and the network are your cluster's.
pools:
  default:
    model: Qwen/Qwen3-8B
    device: cuda
    layout: separate
    modelCache:
      persistentVolumeClaim: {claimName: models} # ReadWriteMany
    rdma:
      enabled: true
      resources: {rdma/shared_ib: 1}
      annotations: {k8s.v1.cni.cncf.io/networks: rdma}
    nodes:
      resources:
        requests: {cpu: 4, memory: 16Gi}
        limits: {nvidia.com/gpu: 1}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      autoscaling: {enabled: true}
      flags:
        require-path: direct

monitoring:
  serviceMonitor: {enabled: true}
  podMonitor: {enabled: true}
  alerts: {enabled: true}
  dashboards: {enabled: true}

networkPolicy:
  metricsFrom:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}

keda:
  prometheusUrl: http://prometheus-operated.monitoring:9090
