# For `promtool test rules`. Each alert is quiet near its limit, and fires beyond it.
rule_files: [../../../../helm/baton/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="baton",instance="r1"}', values: 0x30}
      - {series: 'up{job="baton",instance="r2"}', values: 1x9 0x20}
    alert_rule_test:
      - {alertname: BatonNoRouter, eval_time: 9m}
      - alertname: BatonNoRouter
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: baton, severity: critical}
            exp_annotations:
              summary: No router answers Prometheus.
              runbook: docs/alerts.md#batonnorouter

  - interval: 1m
    input_series:
      - {series: 'up{job="baton"}', values: 1x30}
      - {series: 'baton_node_state{job="baton",pool="p",model="m",role="prefill",state="ready"}', values: 1x30}
      - {series: 'baton_node_state{job="baton",pool="p",model="m",role="decode",state="ready"}', values: 1x9 stale}
    alert_rule_test:
      - {alertname: BatonNoDecodeNode, eval_time: 9m}
      - alertname: BatonNoDecodeNode
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: baton, severity: critical}
            exp_annotations:
              summary: No decode node is ready, so no request can be served.
              runbook: docs/alerts.md#batonnodecodenode

  # Model m goes down, and its requests fail. Only one of the routers has lost n.
  - interval: 1m
    input_series:
      - {series: 'baton_serving{job="baton",pool="p",model="m",instance="r1"}', values: 1x9 0x20}
      - {series: 'baton_serving{job="baton",pool="p",model="m",instance="r2"}', values: 1x9 0x20}
      - {series: 'baton_serving{job="baton",pool="q",model="n",instance="r1"}', values: 1x30}
      - {series: 'baton_serving{job="baton",pool="q",model="n",instance="r2"}', values: 0x30}
      - {series: 'baton_requests_total{job="baton",pool="p",model="m",status="503"}', values: 0x9 100+100x20}
    alert_rule_test:
      - {alertname: BatonModelDown, eval_time: 11m}
      - {alertname: BatonErrors, eval_time: 25m}
      - alertname: BatonModelDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: critical}
            exp_annotations:
              summary: No router can serve m.
              runbook: docs/alerts.md#batonmodeldown

  # The rollout of n ends after 50 minutes.
  - interval: 1m
    input_series:
      - {series: 'baton_model_revisions{job="baton",pool="p",model="m"}', values: 2x70}
      - {series: 'baton_model_revisions{job="baton",pool="q",model="n"}', values: 2x50 1x20}
    alert_rule_test:
      - {alertname: BatonRolloutStuck, eval_time: 59m}
      - alertname: BatonRolloutStuck
        eval_time: 61m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: The nodes of m still serve 2 versions of its weights.
              runbook: docs/alerts.md#batonrolloutstuck

  # Requests that are refused before their model is read count against all requests.
  - interval: 1m
    input_series:
      - {series: 'baton_requests_total{job="baton",pool="p",model="m",status="200"}', values: 0+900x30}
      - {series: 'baton_requests_total{job="baton",status="429"}', values: 0+1x10 110+100x19}
    alert_rule_test:
      - {alertname: BatonRequestsRefused, eval_time: 10m}
      - alertname: BatonRequestsRefused
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: baton, severity: warning}
            exp_annotations:
              summary: For an unknown model, 10% of requests are refused with 429.
              runbook: docs/alerts.md#batonrequestsrefused

  # Cluster a loses one model's prefill node, b never has one, and c keeps one.
  - interval: 1m
    input_series:
      - {series: 'baton_serving{job="baton",pool="p",model="m",namespace="a"}', values: 1x400}
      - {series: 'baton_serving{job="baton",pool="p",model="m",namespace="b"}', values: 1x400}
      - {series: 'baton_serving{job="baton",pool="p",model="m",namespace="c"}', values: 1x400}
      - {series: 'baton_node_state{job="baton",pool="q",model="n",namespace="a",role="prefill",state="ready"}', values: 1x400}
      - {series: 'baton_node_state{job="baton",pool="p",model="m",namespace="a",role="prefill",state="ready"}', values: 1x9 stale}
      - {series: 'baton_node_state{job="baton",pool="p",model="m",namespace="c",role="prefill",state="ready"}', values: 1x400}
    alert_rule_test:
      - {alertname: BatonNoPrefillNode, eval_time: 19m}
      - alertname: BatonNoPrefillNode
        eval_time: 21m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, namespace: a, severity: critical}
            exp_annotations:
              summary: No prefill node of m is ready, so requests are refused or decode nodes compute every prompt.
              runbook: docs/alerts.md#batonnoprefillnode
      - {alertname: BatonNoPrefillNode, eval_time: 380m}

  # Both clusters go over to replicas, but b must disaggregate and so serves nothing.
  - interval: 1m
    input_series:
      - {series: 'baton_node_state{job="baton",pool="p",model="m",namespace="a",role="prefill",state="ready"}', values: 1x9 stale}
      - {series: 'baton_node_state{job="baton",pool="p",model="m",namespace="b",role="prefill",state="ready"}', values: 1x9 stale}
      - {series: 'baton_node_role{job="baton",pool="p",model="m",namespace="a",role="decode",set_by="cluster"}', values: 1x30}
      - {series: 'baton_node_role{job="baton",pool="p",model="m",namespace="b",role="decode",set_by="operator"}', values: 1x30}
      - {series: 'baton_serving{job="baton",pool="p",model="m",namespace="a"}', values: 1x30}
      - {series: 'baton_serving{job="baton",pool="p",model="m",namespace="b"}', values: 1x9 0x20}
    alert_rule_test:
      - alertname: BatonNoPrefillNode
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, namespace: b, severity: critical}
            exp_annotations:
              summary: No prefill node of m is ready, so requests are refused or decode nodes compute every prompt.
              runbook: docs/alerts.md#batonnoprefillnode

  # The pool "rare" misses every time, but has two requests in five minutes.
  - interval: 1m
    input_series:
      - {series: 'baton_judged_requests_total{job="baton",pool="p",model="m",missed="none"}', values: 0+91x40}
      - {series: 'baton_judged_requests_total{job="baton",pool="p",model="m",missed="gap"}', values: 0+9x40}
      - {series: 'baton_judged_requests_total{job="baton",pool="p",model="m",missed="error"}', values: 0x15 3+3x24}
      - {series: 'baton_judged_requests_total{job="baton",pool="rare",model="r",missed="ttft"}', values: 0+0.4x40}
    alert_rule_test:
      - {alertname: BatonLimitsMissed, eval_time: 20m}
      - alertname: BatonLimitsMissed
        eval_time: 32m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: For m, 11.65% of requests miss the latency limits.
              runbook: docs/alerts.md#batonlimitsmissed

  # A node stalls once, in the one minute in which it has another role.
  - interval: 1m
    input_series:
      - {series: 'baton_node_stalled{job="baton",pool="p",model="m",url="a",role="decode"}', values: 0x14 stale 0x20}
      - {series: 'baton_node_stalled{job="baton",pool="p",model="m",url="a",role="prefill"}', values: _x15 1 stale}
    alert_rule_test:
      - {alertname: BatonNodeStalls, eval_time: 22m}

  - interval: 1m
    input_series:
      - {series: 'baton_requests_total{job="baton",pool="p",model="m",status="200"}', values: 0+1000x30}
      - {series: 'baton_requests_total{job="baton",pool="p",model="m",status="400"}', values: 0+500x30}
      - {series: 'baton_requests_total{job="baton",pool="p",model="m",status="503"}', values: 0+10x10 200+100x19}
    alert_rule_test:
      - {alertname: BatonErrors, eval_time: 10m}
      - alertname: BatonErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: critical}
            exp_annotations:
              summary: For m, 6.25% of requests end in a server error.
              runbook: docs/alerts.md#batonerrors

  - interval: 1m
    input_series:
      - {series: 'baton_requests_total{job="baton",pool="p",model="m",status="200"}', values: 0+1000x30}
      - {series: 'baton_requests_total{job="baton",pool="p",model="m",status="429"}', values: 0+5x10 150+100x19}
    alert_rule_test:
      - {alertname: BatonRequestsRefused, eval_time: 10m}
      - alertname: BatonRequestsRefused
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: For m, 9.091% of requests are refused with 429.
              runbook: docs/alerts.md#batonrequestsrefused

  - interval: 1m
    input_series:
      - {series: 'baton_requests_queued{job="baton",pool="p",model="m"}', values: 9x3 0 9x3 0 9x20}
    alert_rule_test:
      - {alertname: BatonRequestsQueued, eval_time: 10m}
      - alertname: BatonRequestsQueued
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: Requests for m keep waiting for a node.
              runbook: docs/alerts.md#batonrequestsqueued

  - interval: 1m
    input_series:
      - {series: 'baton_time_to_first_token_seconds_bucket{job="baton",pool="p",model="m",le="5.0"}', values: 0+100x10 1000x29}
      - {series: 'baton_time_to_first_token_seconds_bucket{job="baton",pool="p",model="m",le="10.0"}', values: 0+100x40}
      - {series: 'baton_time_to_first_token_seconds_bucket{job="baton",pool="p",model="m",le="+Inf"}', values: 0+100x40}
    alert_rule_test:
      - {alertname: BatonSlowFirstToken, eval_time: 15m}
      - alertname: BatonSlowFirstToken
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: The p95 time to first token of m is 9.75s.
              runbook: docs/alerts.md#batonslowfirsttoken

  - interval: 1m
    input_series:
      - {series: 'baton_inter_token_seconds_bucket{job="baton",pool="p",model="m",le="0.25"}', values: 0+100x10 1000x29}
      - {series: 'baton_inter_token_seconds_bucket{job="baton",pool="p",model="m",le="0.5"}', values: 0+100x40}
      - {series: 'baton_inter_token_seconds_bucket{job="baton",pool="p",model="m",le="+Inf"}', values: 0+100x40}
    alert_rule_test:
      - {alertname: BatonSlowTokens, eval_time: 15m}
      - alertname: BatonSlowTokens
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: The p95 gap between tokens of m is 487.5ms.
              runbook: docs/alerts.md#batonslowtokens

  - interval: 1m
    input_series:
      - {series: 'baton_attempts_total{job="baton",pool="p",model="m"}', values: 0+100x40}
      - {series: 'baton_retries_total{job="baton",pool="p",model="m",cause="busy"}', values: 0+50x40}
      - {series: 'baton_retries_total{job="baton",pool="p",model="m",cause="handoff"}', values: 0+1x10 20+10x29}
    alert_rule_test:
      - {alertname: BatonFailovers, eval_time: 15m}
      - alertname: BatonFailovers
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: For m, 10% of attempts follow the failure of a node or a hand-off.
              runbook: docs/alerts.md#batonfailovers

  - interval: 1m
    input_series:
      - {series: 'baton_local_prefill_fallbacks_total{job="baton",pool="p",model="m"}', values: 0 7x13 8+1x25}
    alert_rule_test:
      - {alertname: BatonLocalPrefill, eval_time: 14m}
      - alertname: BatonLocalPrefill
        eval_time: 27m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: Decode nodes of m compute prompts that were meant for a prefill node.
              runbook: docs/alerts.md#batonlocalprefill

  - interval: 1m
    input_series:
      - {series: 'baton_node_state{job="baton",pool="p",model="m",instance="r1",url="a",role="decode",state="down"}', values: 0x9 1x20}
      - {series: 'baton_node_state{job="baton",pool="p",model="m",instance="r2",url="a",role="decode",state="down"}', values: 0x9 1x20}
      - {series: 'baton_node_state{job="baton",pool="p",model="m",instance="r1",url="b",role="decode",state="draining"}', values: 1x30}
    alert_rule_test:
      - {alertname: BatonNodeDown, eval_time: 14m}
      - alertname: BatonNodeDown
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, url: a, role: decode}
            exp_annotations:
              summary: The decode node at a is down.
              runbook: docs/alerts.md#batonnodedown

  - interval: 1m
    input_series:
      - {series: 'baton_node_info{job="baton",pool="p",model="m",instance="r1",url="a",node="d1"}', values: 1x4 stale}
      - {series: 'baton_node_info{job="baton",pool="p",model="m",instance="r2",url="a",node="d1"}', values: 1x4 stale}
      - {series: 'baton_node_info{job="baton",pool="p",model="m",instance="r1",url="a",node="d2"}', values: _x5 1x4 stale}
      - {series: 'baton_node_info{job="baton",pool="p",model="m",instance="r1",url="a",node="d3"}', values: _x12 1x9}
    alert_rule_test:
      - {alertname: BatonNodeRestarting, eval_time: 10m}
      - alertname: BatonNodeRestarting
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, url: a}
            exp_annotations:
              summary: The node at a has had 3 boots in 30 minutes.
              runbook: docs/alerts.md#batonnoderestarting

  - interval: 1m
    input_series:
      - {series: 'baton_node_stalled{job="baton",pool="p",model="m",url="a"}', values: 0x14 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1}
      - {series: 'baton_node_stalled{job="baton",pool="p",model="m",url="b"}', values: 0x30}
    alert_rule_test:
      - {alertname: BatonNodeStalls, eval_time: 20m}
      - alertname: BatonNodeStalls
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, url: a}
            exp_annotations:
              summary: The node at a keeps falling silent for seconds.
              runbook: docs/alerts.md#batonnodestalls

  - interval: 1m
    input_series:
      - {series: 'baton_node_breaker{job="baton",pool="p",model="m",instance="r1",url="a",state="closed"}', values: 0x30}
      - {series: 'baton_node_breaker{job="baton",pool="p",model="m",instance="r1",url="b",state="closed"}', values: 1x30}
      - {series: 'baton_attempts_total{job="baton",pool="p",model="m",instance="r1"}', values: 5x10 6+1x19}
    alert_rule_test:
      - {alertname: BatonBreakerOpen, eval_time: 10m}
      - alertname: BatonBreakerOpen
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, url: a}
            exp_annotations:
              summary: The node at a fails its requests, and its breaker is open.
              runbook: docs/alerts.md#batonbreakeropen

  - interval: 1m
    input_series:
      - {series: 'baton_retries_total{job="baton",pool="p",model="m",cause="node"}', values: 0+1x30}
      - {series: 'baton_retries_total{job="baton",pool="p",model="m",cause="prefill_engine"}', values: 0x10 1x19}
    alert_rule_test:
      - {alertname: BatonEngineFault, eval_time: 10m}
      - alertname: BatonEngineFault
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: A forward pass of m has failed or hung.
              runbook: docs/alerts.md#batonenginefault

  - interval: 1m
    input_series:
      - {series: 'baton_node_blocks{job="baton",pool="p",model="m",instance="r1",url="a",state="held"}', values: 89x9 95x20}
      - {series: 'baton_node_blocks{job="baton",pool="p",model="m",instance="r1",url="a",state="cached"}', values: 11x9 5x20}
      - {series: 'baton_node_blocks{job="baton",pool="p",model="m",instance="r1",url="b",state="held"}', values: 1x30}
      - {series: 'baton_node_blocks{job="baton",pool="p",model="m",instance="r1",url="b",state="cached"}', values: 99x30}
    alert_rule_test:
      - {alertname: BatonKvPressure, eval_time: 15m}
      - alertname: BatonKvPressure
        eval_time: 21m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, url: a}
            exp_annotations:
              summary: Requests hold 95% of the KV pool at a.
              runbook: docs/alerts.md#batonkvpressure

  - interval: 1m
    input_series:
      - {series: 'baton_node_blocks{job="baton",pool="p",model="m",url="a",state="quarantined"}', values: 0 4 0x7 4x20}
      - {series: 'baton_node_blocks{job="baton",pool="p",model="m",url="b",state="held"}', values: 9x30}
    alert_rule_test:
      - {alertname: BatonBlocksQuarantined, eval_time: 10m}
      - alertname: BatonBlocksQuarantined
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, url: a}
            exp_annotations:
              summary: The node at a has blocks under reads that do not end.
              runbook: docs/alerts.md#batonblocksquarantined

  - interval: 1m
    input_series:
      - {series: 'baton_node_signal_wait_seconds_total{job="baton",pool="p",model="m",url="a"}', values: 0+3x10 60+30x19}
    alert_rule_test:
      - {alertname: BatonSignalsExhausted, eval_time: 10m}
      - alertname: BatonSignalsExhausted
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, url: a}
            exp_annotations:
              summary: Copies at a wait for completion signals.
              runbook: docs/alerts.md#batonsignalsexhausted

  - interval: 1m
    input_series:
      - {series: 'baton_refused_pairs{job="baton",pool="p",model="m"}', values: 2x40}
    alert_rule_test:
      - {alertname: BatonNodesMismatched, eval_time: 29m}
      - alertname: BatonNodesMismatched
        eval_time: 31m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning}
            exp_annotations:
              summary: Some prefill and decode nodes of m differ in their weights or layout, and cannot pair.
              runbook: docs/alerts.md#batonnodesmismatched

  - interval: 1m
    input_series:
      - {series: 'baton_link_open{job="baton",pool="p",model="m",from="p1",to="d1"}', values: 0 1x8 0x20}
      - {series: 'baton_link_open{job="baton",pool="p",model="m",from="p1",to="d2"}', values: 1x30}
    alert_rule_test:
      - {alertname: BatonLinkDown, eval_time: 9m}
      - alertname: BatonLinkDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, from: p1, to: d1}
            exp_annotations:
              summary: The link from p1 to d1 does not open.
              runbook: docs/alerts.md#batonlinkdown

  - interval: 1m
    input_series:
      - {series: 'baton_link_open{job="baton",pool="p",model="m",from="p1",to="d1"}', values: 1x30}
      - {series: 'baton_link_rejection{job="baton",pool="p",model="m",from="p1",to="d1",path="mapped",cause="ucx_setting"}', values: 1x30}
      - {series: 'baton_link_rejection{job="baton",pool="p",model="m",from="p1",to="d1",path="direct",cause="ucx_setting"}', values: 1x30}
      - {series: 'baton_link_open{job="baton",pool="p",model="m",from="p1",to="d2"}', values: 0x30}
      - {series: 'baton_link_rejection{job="baton",pool="p",model="m",from="p1",to="d2",path="mapped",cause="provider"}', values: 1x30}
    alert_rule_test:
      - {alertname: BatonLinkDegraded, eval_time: 9m}
      - alertname: BatonLinkDegraded
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, from: p1, to: d1, cause: ucx_setting}
            exp_annotations:
              summary: "The link from p1 to d1 is on a slower path: ucx_setting."
              runbook: docs/alerts.md#batonlinkdegraded

  # d1 is in a pair with p1. d2 reads from p1 over RDMA, and p2's host has lost its port.
  - interval: 1m
    input_series:
      - {series: 'baton_link_open{job="baton",pool="p",model="m",from="p1",to="d1"}', values: 1x30}
      - {series: 'baton_link_fallback{job="baton",pool="p",model="m",from="p1",to="d1",path="mapped"}', values: 0x30}
      - {series: 'baton_link_open{job="baton",pool="p",model="m",from="p2",to="d1"}', values: 1x30}
      - {series: 'baton_link_fallback{job="baton",pool="p",model="m",from="p2",to="d1",path="staged"}', values: 1x30}
      - {series: 'baton_link_rejection{job="baton",pool="p",model="m",from="p2",to="d1",path="direct",cause="no_rdma"}', values: 1x30}
      - {series: 'baton_link_open{job="baton",pool="p",model="m",from="p1",to="d2"}', values: 1x30}
      - {series: 'baton_link_fallback{job="baton",pool="p",model="m",from="p1",to="d2",path="direct"}', values: 1x30}
      - {series: 'baton_link_rejection{job="baton",pool="p",model="m",from="p1",to="d2",path="mapped",cause="other_pid_namespace"}', values: 1x30}
      - {series: 'baton_link_open{job="baton",pool="p",model="m",from="p2",to="d2"}', values: 1x30}
      - {series: 'baton_link_fallback{job="baton",pool="p",model="m",from="p2",to="d2",path="staged"}', values: 1x30}
      - {series: 'baton_link_rejection{job="baton",pool="p",model="m",from="p2",to="d2",path="direct",cause="no_rdma"}', values: 1x30}
    alert_rule_test:
      - alertname: BatonLinkDegraded
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, from: p2, to: d2, cause: no_rdma}
            exp_annotations:
              summary: "The link from p2 to d2 is on a slower path: no_rdma."
              runbook: docs/alerts.md#batonlinkdegraded

  - interval: 1m
    input_series:
      - {series: 'baton_link_handoff_tail_seconds_sum{job="baton",pool="p",model="m",from="p1",to="d1"}', values: 0+2x10 30+10x29}
      - {series: 'baton_link_handoff_tail_seconds_count{job="baton",pool="p",model="m",from="p1",to="d1"}', values: 0+10x40}
      - {series: 'baton_link_handoff_tail_seconds_sum{job="baton",pool="p",model="m",from="p1",to="d2"}', values: 9x40}
      - {series: 'baton_link_handoff_tail_seconds_count{job="baton",pool="p",model="m",from="p1",to="d2"}', values: 1x40}
    alert_rule_test:
      - {alertname: BatonLinkSlow, eval_time: 15m}
      - alertname: BatonLinkSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: warning, from: p1, to: d1}
            exp_annotations:
              summary: Hand-offs from p1 to d1 hold up decoding for 1s.
              runbook: docs/alerts.md#batonlinkslow

  - interval: 1m
    input_series:
      - {series: 'baton_link_checksum_failures_total{job="baton",pool="p",model="m",from="p1",to="d1"}', values: 0x10 1x19}
    alert_rule_test:
      - {alertname: BatonChecksumFailures, eval_time: 10m}
      - alertname: BatonChecksumFailures
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: baton, pool: p, model: m, severity: critical, from: p1, to: d1}
            exp_annotations:
              summary: The link from p1 to d1 has delivered wrong bytes.
              runbook: docs/alerts.md#batonchecksumfailures
