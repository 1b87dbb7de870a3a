# docs/kubernetes.md explains these. ../examples has values for CPUs and for NVIDIA and AMD GPUs.

fullnameOverride: ""
commonLabels: {} # for every object and Pod, and in no selector
extraObjects: [] # each an object, or a string that is rendered as a template

# An image is REPOSITORY:VERSION-DEVICE, as `./baton image` tags it. Routers use the cpu one.
image:
  repository: baton
  version: "" # the chart's
  pullPolicy: IfNotPresent
imagePullSecrets: []

# With no existingSecret, the chart generates the first three and keeps them through upgrades.
secrets:
  apiKey: {existingSecret: "", key: api-key}
  operatorToken: {existingSecret: "", key: operator-token}
  clusterToken: {existingSecret: "", key: cluster-token}
  hubToken: {existingSecret: "", key: token} # for gated and private models
  extraApiKeys: {existingSecret: "", key: api-keys} # further valid keys, one a line; routers follow its changes

# TLS between routers and Baton's nodes, keyed by the cluster token. Turn it off if a mesh does that.
encryption: true

# The latency that you want, in milliseconds. Baton's nodes steer by it, and every pool is measured by it.
limits:
  ttftMillis: "" # to the first token; empty for 5 times a prompt's idle time, and at least a second
  gapMillis: "" # a request's own p99 gap between tokens; empty for 3 idle steps

# For every Pod. `router`, and a pool's `nodes`, `prefill`, `decode`, `pair` and `node`, take these keys too.
# The more specific wins: maps merge, initContainers and the extra* lists add up, and other lists are replaced.
podDefaults:
  image: "" # a whole reference, in place of the one above
  resources: {}
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: # one with no labelSelector gets its Deployment's
    - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}
  priorityClassName: ""
  runtimeClassName: ""
  schedulerName: ""
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  initContainers: [] # one with no image, securityContext or volumeMounts gets the main container's
  resourceClaims: [] # the Pod's, for dynamic resource allocation; name them in resources.claims too
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
  probes:
    startup: {periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 900} # 30 minutes for a model
    readiness: {periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 3}
    # A process that hangs cannot drain, so it is not given a drain's time to exit.
    liveness: {periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 3, terminationGracePeriodSeconds: 30}
  disruptionBudget: {enabled: true, maxUnavailable: 1}

router:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 1Gi}
  rollout: {maxSurge: 1, maxUnavailable: 0, minReadySeconds: 5}
  autoscaling:
    enabled: false # needs KEDA, and keda.prometheusUrl
    minReplicas: 2
    maxReplicas: 8
    requests: 1000 # the target for each router, of requests that have left its queue
    tokensPerSecond: 20000 # and of tokens that it passes on
    behavior: &behavior
      scaleDown:
        stabilizationWindowSeconds: 600
        policies: [{type: Pods, value: 1, periodSeconds: 120}]
  maxQueued: 1024 # requests that may wait for room
  maxAttempts: 4 # failures in a row that end a request
  breakerPauseSeconds: 5 # how long a node gets no work once its circuit breaker has opened
  timeouts:
    queueSeconds: 30 # for room, before a 429
    outageSeconds: 30 # for a stream that has no node to go on with
    unrouteSeconds: 5 # a terminating router serves on, until balancers have dropped it
    shutdownSeconds: 300 # and then has this long to finish its streams
  chatTemplate: "" # Jinja to use in the place of the default pool's: --set-file router.chatTemplate=FILE
  flags: {} # any flag of `baton router`, such as max-body-mib: 32
  tls:
    existingSecret: "" # of the type kubernetes.io/tls
  serviceAccount:
    create: true
    name: ""
    annotations: {}

# A pool is the nodes of one model. The default one runs Baton's engine. Any other is named with small letters,
# digits and hyphens, gives its engine, and takes the keys of batonPoolDefaults or of workerPoolDefaults.
pools:
  default: &batonPool
    enabled: true
    engine: baton
    model: HuggingFaceTB/SmolLM2-135M-Instruct # a hub id, or the absolute path of a mounted folder
    revision: main # give a commit, so that a Pod that starts later gets the same weights
    loadFormat: auto # dummy draws random weights and downloads none, to time a model's shape
    servedModelName: "" # a name, or a list whose first labels the metrics; empty for the value of model
    chatTemplate: "" # Jinja to use in the place of the model's
    generationConfig: "" # vllm ignores the model's sampling defaults
    offline: false # use only what is in modelCache
    device: cpu # or cuda, rocm; ask for the GPUs under resources
    layout: separate # uses prefill and decode below; paired uses pair; auto uses node
    disaggregate: auto
    speculate: "" # ngram, or a drafter's hub id or mounted folder
    modelCache: {} # a volume's source, mounted at /cache/models; empty for an emptyDir
    kernelCache: {} # the same at /cache/kernels
    sharedMemory: 1Gi # /dev/shm
    timeouts:
      drainSeconds: 600 # for a terminating node to hand over or finish its requests
      passSeconds: 60 # a forward pass that takes longer fails liveness
      leaseSeconds: 10
    rdma:
      enabled: false
      resources: {} # the device plugin's, such as rdma/shared_ib: 1
      annotations: {} # such as k8s.v1.cni.cncf.io/networks
      lockMemory: true # as root with IPC_LOCK; false if the runtime's memlock is unlimited
    nodes: # what the next four share
      resources:
        requests: {cpu: 1, memory: 2Gi}
      # Needs no spare GPU. The pause lets routers follow a new tokenizer before the last old node goes.
      rollout: {maxSurge: 0, maxUnavailable: 1, minReadySeconds: 30}
      serviceAccountName: ""
      devices: [] # the container's GPUs to split the layers over, such as [0, 1]
      split: [] # the layers on each; empty for an even split
      flags: {} # any flag of a node, such as max-model-len: 8192
      autoscaling: &autoscaling
        enabled: false # needs KEDA, and keda.prometheusUrl
        minReplicas: 1
        maxReplicas: 8
        queuedTokens: 8192 # the target for each prefill node
        batchUse: 0.8 # for each decode node, of its batch's places; requests in the routers' queues count too
        kvUse: 0.7 # and of its KV blocks
        missedShare: 0.05 # of requests that may miss the latency limits
        behavior: *behavior
    prefill:
      replicas: 1
    decode:
      replicas: 2
      autoscaling: {minReplicas: 2}
    pair:
      replicas: 2
      resources:
        requests: {cpu: 2, memory: 4Gi}
      autoscaling: {minReplicas: 2}
    node: # whose roles the cluster chooses
      replicas: 3
      nodesPerPod: 1 # several share one container and its GPUs, so that KV between them is mapped
      autoscaling: {minReplicas: 2}

# Beneath each other pool with `engine: baton`. What you set in pools.default does not reach it.
batonPoolDefaults:
  <<: *batonPool
  model: ""
  limits: {ttftMillis: "", gapMillis: ""} # its own, in place of those above

# Beneath each pool of vLLM's or SGLang's workers.
workerPoolDefaults:
  enabled: true
  engine: "" # vllm or sglang
  podSelector: "" # of Pods that exist in the namespace, such as app=glm; then the pool deploys nothing
  servedModelName: "" # a name or a list; the value of model; with neither, what the workers call it
  disaggregate: auto # never gives plain replicas
  maxNumSeqs: 1024 # requests that each router gives a decode worker at once
  limits: {ttftMillis: "", gapMillis: ""} # its own, in place of those above
  bootstrapPort: 8998 # SGLang's
  apiKey: {existingSecret: "", key: api-key} # what the workers ask for
  # The rest is for workers that the chart deploys. What is not explained is as in pools.default.
  image: "" # the engine's, with NIXL
  model: ""
  revision: ""
  offline: false
  device: cuda # or rocm, cpu; chooses the UCX settings
  layout: separate
  gpusPerWorker: 1 # its tensor parallel size; ask for them under resources, and for twice as many in a pair
  modelCache: {}
  kernelCache: {} # also the home folder
  sharedMemory: 16Gi
  drainSeconds: 600
  rdma: {enabled: false, resources: {}, annotations: {}, lockMemory: true}
  nodes:
    rollout: {maxSurge: 0, maxUnavailable: 1, minReadySeconds: 30}
    serviceAccountName: ""
    flags: {} # the engine's own; true gives a bare flag, false none, and a map JSON
    autoscaling: *autoscaling
  prefill: {replicas: 1}
  decode: {replicas: 2, autoscaling: {minReplicas: 2}}
  pair: {replicas: 2, autoscaling: {minReplicas: 2}}

service:
  type: ClusterIP
  port: 8000
  sessionAffinity: ClientIP # a router alone remembers its responses; None spreads each client over all
  annotations: {}

ingress:
  enabled: false
  className: ""
  annotations: {}
  host: ""
  paths: &paths [/v1, /v2, /encode, /rerank, /score, /tokenize, /detokenize] # / would add the console, /admin and the unguarded /metrics
  tls:
    existingSecret: ""

httpRoute: # of the Gateway API
  enabled: false
  parentRefs: [] # such as [{name: my-gateway, namespace: gateways}]
  hostnames: []
  annotations: {}
  paths: *paths
  timeout: 0s # for a whole answer; 0s is none, and empty is the gateway's own, which may cut streams

rbac:
  create: true

# Baton's nodes admit only the cluster token. Whoever reaches a vLLM or SGLang worker can read its memory.
networkPolicy:
  enabled: true
  routerFrom: [] # the peers that may reach routers; empty for all
  nodesFrom: [] # the peers that may reach nodes, besides this release's routers and nodes
  metricsFrom: [] # the peers that may reach only the nodes' HTTP ports, such as Prometheus

monitoring:
  selector: "" # this release's series in PromQL; empty for those that the ServiceMonitor gives
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 15s
    tlsConfig: {} # with router.tls; empty skips verification
  podMonitor: # for the nodes' and workers' own metrics; needs networkPolicy.metricsFrom
    enabled: false
    labels: {}
    interval: 15s
  alerts:
    enabled: false
    labels: {}
    runbookUrl: "" # where you publish docs/alerts.md; each alert then has a runbook_url
    rules: # any alert takes for, severity and enabled too
      BatonModelDown: {for: 2m}
      BatonRolloutStuck: {for: 1h}
      BatonErrors: {threshold: 0.01} # a share of requests
      BatonRequestsRefused: {threshold: 0.01} # a share of requests
      BatonRequestsQueued: {threshold: 0} # choices
      BatonLimitsMissed: {threshold: 0.1} # a share of requests
      BatonSlowFirstToken: {threshold: 5} # seconds, at p95
      BatonSlowTokens: {threshold: 0.25} # seconds, at p95
      BatonFailovers: {threshold: 0.02} # a share of attempts
      BatonNodeRestarting: {threshold: 2} # boots in 30 minutes
      BatonNodeStalls: {threshold: 0.1} # a share of the time
      BatonKvPressure: {threshold: 0.9} # a share of the KV pool
      BatonSignalsExhausted: {threshold: 0.1} # seconds of waiting each second
      BatonLinkSlow: {threshold: 0.25} # seconds, on average
  dashboards:
    enabled: false
    labels: {grafana_dashboard: "1"}
    annotations: {}

tracing:
  endpoint: "" # an OTLP/HTTP collector, such as http://collector:4318; empty exports nothing
  sampleRatio: 0.1

keda:
  prometheusUrl: ""
  metadata: {} # more settings of the Prometheus scaler, such as authModes
  authenticationRef: {}
