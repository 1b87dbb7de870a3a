# The chart replaces job="baton" with its release's labels, so every selector must have that text.
# Each router reports every node, so rules about nodes and links take one reading of each.
# The chart also replaces the number after a rule's last ">", if it ends the rule, with its threshold.
groups:
  - name: baton-requests
    rules:
      - alert: BatonNoRouter
        expr: max by (namespace, job) (up{job="baton"}) == 0 or absent(up{job="baton"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No router answers Prometheus.
          runbook: docs/alerts.md#batonnorouter

      - alert: BatonModelDown
        expr: max by (namespace, job, pool, model) (baton_serving{job="baton"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No router can serve {{ $labels.model }}.
          runbook: docs/alerts.md#batonmodeldown

      - alert: BatonNoDecodeNode
        expr: |-
          max by (namespace, job) (up{job="baton"}) == 1
          unless on (namespace, job) baton_node_state{job="baton",role="decode",state="ready"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No decode node is ready, so no request can be served.
          runbook: docs/alerts.md#batonnodecodenode

      # Kubernetes lists no node that is down, and some clusters never have a prefill node. Nodes
      # whose roles can change may all decode on purpose, so they count only while nothing is served.
      - alert: BatonNoPrefillNode
        expr: |-
          max by (namespace, job, pool, model) (max_over_time(baton_node_state{job="baton",role="prefill"}[6h]))
          and on (namespace, job, pool, model) baton_serving{job="baton"}
          unless on (namespace, job, pool) baton_node_state{job="baton",role="prefill",state="ready"} == 1
          unless on (namespace, job, pool) (
            baton_node_role{job="baton",set_by!="command"} and on (namespace, job, pool) baton_serving{job="baton"} == 1)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No prefill node of {{ $labels.model }} is ready, so requests are refused or decode nodes compute every prompt.
          runbook: docs/alerts.md#batonnoprefillnode

      # A model that is down has its own alert. Requests with no pool are held against all requests.
      - alert: BatonErrors
        expr: |-
          (sum by (namespace, job, pool, model) (rate(baton_requests_total{job="baton",status=~"5.."}[5m]))
            unless max by (namespace, job, pool, model) (baton_serving{job="baton"}) == 0)
          / (sum by (namespace, job, pool, model) (rate(baton_requests_total{job="baton",pool!=""}[5m]))
            or sum by (namespace, job) (rate(baton_requests_total{job="baton"}[5m]))) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: For {{ or $labels.model "an unknown model" }}, {{ $value | humanizePercentage }} of requests end in a server error.
          runbook: docs/alerts.md#batonerrors

      - alert: BatonRequestsRefused
        expr: |-
          sum by (namespace, job, pool, model) (rate(baton_requests_total{job="baton",status="429"}[5m]))
          / (sum by (namespace, job, pool, model) (rate(baton_requests_total{job="baton",pool!=""}[5m]))
            or sum by (namespace, job) (rate(baton_requests_total{job="baton"}[5m]))) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: For {{ or $labels.model "an unknown model" }}, {{ $value | humanizePercentage }} of requests are refused with 429.
          runbook: docs/alerts.md#batonrequestsrefused

      - alert: BatonRequestsQueued
        expr: sum by (namespace, job, pool, model) (baton_requests_queued{job="baton"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Requests for {{ $labels.model }} keep waiting for a node.
          runbook: docs/alerts.md#batonrequestsqueued

      # One miss among a few requests says little.
      - alert: BatonLimitsMissed
        expr: |-
          sum by (namespace, job, pool, model) (increase(baton_judged_requests_total{job="baton",missed!="none"}[5m]))
          / (sum by (namespace, job, pool, model) (increase(baton_judged_requests_total{job="baton"}[5m])) >= 20) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: For {{ or $labels.model "an unknown model" }}, {{ $value | humanizePercentage }} of requests miss the latency limits.
          runbook: docs/alerts.md#batonlimitsmissed

      - alert: BatonSlowFirstToken
        expr: |-
          histogram_quantile(0.95, sum by (namespace, job, pool, model, le) (
            rate(baton_time_to_first_token_seconds_bucket{job="baton"}[5m]))) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The p95 time to first token of {{ $labels.model }} is {{ $value | humanizeDuration }}.
          runbook: docs/alerts.md#batonslowfirsttoken

      - alert: BatonSlowTokens
        expr: |-
          histogram_quantile(0.95, sum by (namespace, job, pool, model, le) (
            rate(baton_inter_token_seconds_bucket{job="baton"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The p95 gap between tokens of {{ $labels.model }} is {{ $value | humanizeDuration }}.
          runbook: docs/alerts.md#batonslowtokens

      - alert: BatonFailovers
        expr: |-
          sum by (namespace, job, pool, model) (rate(baton_retries_total{job="baton",cause=~"node|handoff"}[5m]))
          / sum by (namespace, job, pool, model) (rate(baton_attempts_total{job="baton"}[5m])) > 0.02
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: For {{ $labels.model }}, {{ $value | humanizePercentage }} of attempts follow the failure of a node or a hand-off.
          runbook: docs/alerts.md#batonfailovers

      - alert: BatonLocalPrefill
        expr: sum by (namespace, job, pool, model) (rate(baton_local_prefill_fallbacks_total{job="baton"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Decode nodes of {{ $labels.model }} compute prompts that were meant for a prefill node.
          runbook: docs/alerts.md#batonlocalprefill

  - name: baton-nodes
    rules:
      - alert: BatonNodeDown
        expr: max by (namespace, job, pool, model, url, role) (baton_node_state{job="baton",state="down"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.role }} node at {{ $labels.url }} is down.
          runbook: docs/alerts.md#batonnodedown

      - alert: BatonNodeRestarting
        expr: |-
          count by (namespace, job, pool, model, url) (
            max by (namespace, job, pool, model, url, node) (max_over_time(baton_node_info{job="baton"}[30m]))) > 2
        labels: {severity: warning}
        annotations:
          summary: The node at {{ $labels.url }} has had {{ $value }} boots in 30 minutes.
          runbook: docs/alerts.md#batonnoderestarting

      # The average is over both of a node's roles, of which one may have only a few samples.
      - alert: BatonNodeStalls
        expr: |-
          max by (namespace, job, pool, model, url) (
            sum without (role) (sum_over_time(baton_node_stalled{job="baton"}[10m]))
            / sum without (role) (count_over_time(baton_node_stalled{job="baton"}[10m]))) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The node at {{ $labels.url }} keeps falling silent for seconds.
          runbook: docs/alerts.md#batonnodestalls

      # A breaker closes only on a request, so that of an idle router says nothing.
      - alert: BatonBreakerOpen
        expr: |-
          max by (namespace, job, pool, model, url) (
            baton_node_breaker{job="baton",state="closed"} == bool 0
            and on (instance, pool) rate(baton_attempts_total{job="baton"}[2m]) > 0) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The node at {{ $labels.url }} fails its requests, and its breaker is open.
          runbook: docs/alerts.md#batonbreakeropen

      - alert: BatonEngineFault
        expr: |-
          sum by (namespace, job, pool, model) (
            increase(baton_retries_total{job="baton",cause=~"engine|prefill_engine"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A forward pass of {{ $labels.model }} has failed or hung.
          runbook: docs/alerts.md#batonenginefault

      - alert: BatonKvPressure
        expr: |-
          max by (namespace, job, pool, model, url) (
            sum without (state) (baton_node_blocks{job="baton",state=~"held|quarantined"})
            / sum without (state) (baton_node_blocks{job="baton"})) > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Requests hold {{ $value | humanizePercentage }} of the KV pool at {{ $labels.url }}.
          runbook: docs/alerts.md#batonkvpressure

      - alert: BatonBlocksQuarantined
        expr: max by (namespace, job, pool, model, url) (baton_node_blocks{job="baton",state="quarantined"}) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The node at {{ $labels.url }} has blocks under reads that do not end.
          runbook: docs/alerts.md#batonblocksquarantined

      - alert: BatonSignalsExhausted
        expr: max by (namespace, job, pool, model, url) (rate(baton_node_signal_wait_seconds_total{job="baton"}[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Copies at {{ $labels.url }} wait for completion signals.
          runbook: docs/alerts.md#batonsignalsexhausted

      - alert: BatonRolloutStuck
        expr: max by (namespace, job, pool, model) (baton_model_revisions{job="baton"}) > 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The nodes of {{ $labels.model }} still serve {{ $value }} versions of its weights.
          runbook: docs/alerts.md#batonrolloutstuck

      # A rollout has such pairs for a while.
      - alert: BatonNodesMismatched
        expr: max by (namespace, job, pool, model) (baton_refused_pairs{job="baton"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Some prefill and decode nodes of {{ $labels.model }} differ in their weights or layout, and cannot pair.
          runbook: docs/alerts.md#batonnodesmismatched

  - name: baton-links
    rules:
      - alert: BatonLinkDown
        expr: min by (namespace, job, pool, model, from, to) (baton_link_open{job="baton"}) == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The link from {{ $labels.from }} to {{ $labels.to }} does not open.
          runbook: docs/alerts.md#batonlinkdown

      # Two causes follow from the layout, and are no fault between two pairs or on a direct link.
      - alert: BatonLinkDegraded
        expr: |-
          max by (namespace, job, pool, model, from, to, cause) (
            baton_link_rejection{job="baton",cause!~"other_pid_namespace|no_rdma"}
            or baton_link_rejection{job="baton"}
              unless on (to) baton_link_fallback{job="baton",path="mapped"}
              unless on (from, to) baton_link_fallback{job="baton",path="direct"})
          and on (from, to) baton_link_open{job="baton"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The link from {{ $labels.from }} to {{ $labels.to }} is on a slower path: {{ $labels.cause }}."
          runbook: docs/alerts.md#batonlinkdegraded

      - alert: BatonLinkSlow
        expr: |-
          max by (namespace, job, pool, model, from, to) (
            rate(baton_link_handoff_tail_seconds_sum{job="baton"}[5m])
            / rate(baton_link_handoff_tail_seconds_count{job="baton"}[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Hand-offs from {{ $labels.from }} to {{ $labels.to }} hold up decoding for {{ $value | humanizeDuration }}.
          runbook: docs/alerts.md#batonlinkslow

      - alert: BatonChecksumFailures
        expr: max by (namespace, job, pool, model, from, to) (increase(baton_link_checksum_failures_total{job="baton"}[15m])) > 0
        labels: {severity: critical}
        annotations:
          summary: The link from {{ $labels.from }} to {{ $labels.to }} has delivered wrong bytes.
          runbook: docs/alerts.md#batonchecksumfailures
