{{/*
The autoscaler's queries, as JSON by trigger. Each gives the number of routers or nodes that are
needed, and nothing if none of them is reported. Each takes root, workload and, for nodes, pool.

Every router reports every node, so a node's gauge is read once for each url. Queues and requests
are each router's own, and are summed.
*/}}

{{/* Queued requests do not count: each further router would only bring a further queue to fill. */}}
{{- define "baton.routersNeeded" -}}
{{- $series := include "baton.series" .root }}
{{- $targets := .workload.autoscaling }}
{{- $running := printf "clamp_min(sum(baton_requests_in_flight{%[1]s}) - sum(baton_requests_queued{%[1]s}), 0)" $series }}
{{- $tokens := printf "(sum(rate(baton_generated_tokens_total{%[1]s}[2m])) or 0 * sum(baton_requests_in_flight{%[1]s}))" $series }}
{{- dict
  "requests" (printf "avg_over_time(%s[1m:5s]) / %v" $running $targets.requests)
  "tokens" (printf "%s / %v" $tokens $targets.tokensPerSecond) | toJson }}
{{- end }}

{{- define "baton.nodesNeeded" -}}
{{- $w := .workload }}
{{- $series := printf "%s,pool=%q" (include "baton.series" .root) $w.pool }}
{{- $parts := merge (dict "series" $series "prefill" (printf `%s,role="prefill"` $series) "decode" (printf `%s,role="decode"` $series)) . }}
{{- $anyRole := eq $w.component "node" }}
{{- $prefills := or (ne $w.component "decode") (eq .pool.disaggregate "never") }}
{{- $decodes := ne $w.component "prefill" }}

{{- $needs := ternary (include "baton.decodeNeeds" $parts | fromJson) dict $decodes }}
{{- if $prefills }}
  {{- $nodes := ternary $parts.prefill $series (has $w.component (list "prefill" "pair")) }}
  {{- $prompts := printf "avg_over_time(sum(max by (url) (baton_node_queued_prompt_tokens{%s}))[1m:5s]) / %v" $nodes $w.autoscaling.queuedTokens }}
  {{- if $anyRole }}
    {{- /* One Deployment holds both roles, so their needs add up, and a node that prefills has no place for a stream. */}}
    {{- $prompts = printf "clamp_min(%s, scalar(%s or vector(0)))" $prompts (include "baton.readyNodes" $parts.prefill) }}
    {{- range $trigger, $streams := $needs }}{{ $_ := set $needs $trigger (printf "%s + %s" $streams $prompts) }}{{ end }}
  {{- else }}
    {{- $_ := set $needs "queued-tokens" $prompts }}
  {{- end }}
{{- end }}
{{- $own := ternary $series (ternary $parts.decode $parts.prefill $decodes) $anyRole }}
{{- $_ := set $needs "limits" (include "baton.limitsNeed" (merge (dict "own" $own "prefills" $prefills "decodes" $decodes) $parts)) }}
{{- toJson $needs }}
{{- end }}

{{/* What streams need. Also takes the label matchers series, prefill and decode. */}}
{{- define "baton.decodeNeeds" -}}
{{- $w := .workload }}
{{- $blocks := printf "sum by (url, instance) (baton_node_blocks{%s" .decode }}
{{- $kv := printf `sum(max by (url) (%[1]s,state=~"held|quarantined"}) / %[1]s})))` $blocks }}

{{- /* Over a minute, like the loads, since it is under overload that a scrape fails. */}}
{{- $places := printf "avg(max by (url) (max_over_time(baton_node_max_sequences{%s}[1m])))" .decode }}
{{- /* A router knows only how many requests it may give a worker, not the size of that worker's batch. */}}
{{- $flags := mergeOverwrite (deepCopy $w.flags) (dig "decode" "flags" dict .pool) }}
{{- with and (ne $w.engine "baton") (get $flags (ternary "max-num-seqs" "max-running-requests" (eq $w.engine "vllm"))) }}
  {{- $places = printf "clamp_max(%s, %d)" $places (int .) }}
{{- end }}
{{- $demand := printf "(%s + sum(baton_requests_queued{%s}))" (include "baton.requestsOn" .decode) .series }}
{{- $phases := "node_queue|prefill|transfer|decode" }}
{{- /* A request has its place and its blocks while it waits for a prefill Pod, and further decode Pods would only fill up with such. */}}
{{- if and (eq $w.component "decode") (ne .pool.disaggregate "never") (ne $w.engine "vllm") }}
  {{- $early := printf "(sum(max by (url) (baton_node_requests_waiting{%s})) or vector(0))" .prefill }}
  {{- $demand = printf "clamp_min(%s - %s, 0)" $demand $early }}
  {{- $kv = printf "(%s * clamp_min(1 - %s / clamp_min(%s, 1), 0))" $kv $early (include "baton.requestsOn" .decode) }}
  {{- $phases = "decode" }}
{{- end }}

{{- /* After a refusal the peak counts, and each refused request for as long as an answered one is on a node. */}}
{{- $refused := printf `sum(rate(baton_requests_total{%s,status="429"}[2m]))` .series }}
{{- $seconds := printf `sum(rate(baton_phase_seconds_sum{%[1]s,phase=~%[2]q}[2m])) / (sum(rate(baton_requests_total{%[1]s,status=~"200|499"}[2m])) > 0)` .series $phases }}
{{- $peak := printf "((max_over_time(%[1]s[2m:5s]) + %[2]s * (%[3]s or vector(0))) and %[2]s > 0 or vector(0))" $demand $refused $seconds }}

{{- $batchUse := $w.autoscaling.batchUse | default 0.8 }}
{{- dict
  "kv-use" (printf "avg_over_time(%s[1m:5s]) / %v" $kv $w.autoscaling.kvUse)
  "batch-use" (printf "avg_over_time(%s[1m:5s]) / %s / %v" $demand $places $batchUse)
  "refusals" (printf "%s / %s / %v" $peak $places $batchUse) | toJson }}
{{- end }}

{{/*
As PromQL, up to half as many nodes again while too many requests miss a limit that further nodes
could keep. It starts from the fewest that were ready during those misses, so that Pods that are
loading, or have only just come, do not raise it. Also takes own, prefills and decodes.
*/}}
{{- define "baton.limitsNeed" -}}
{{- $judged := printf "sum(rate(baton_judged_requests_total{%s" .series }}
{{- $shared := printf "avg_over_time(%s[2m:5s]) > %s" (include "baton.requestsOn" .decode) (include "baton.readyNodes" .decode) }}
{{- $misses := list }}
{{- if .prefills }}
  {{- /* While half of the nodes that compute prompts are free, a late first token has not waited for one. */}}
  {{- $busy := printf `sum(rate(baton_phase_seconds_sum{%s,phase=~"node_queue|prefill"}[2m])) > (%s > 0 or %s) / 2`
    .series (include "baton.readyNodes" .prefill) (include "baton.readyNodes" .series) }}
  {{- if eq .workload.component "node" }}{{ $busy = printf "%s and %s" $busy $shared }}{{ end }}
  {{- $misses = append $misses (printf `(%s,missed=~"ttft|both"}[2m])) and %s or vector(0))` $judged $busy) }}
{{- end }}
{{- if .decodes }}
  {{- $hopeless := printf "1.25 * min(baton_node_idle_step_seconds{%s}) > max(baton_gap_limit_seconds{%s})" .decode .series }}
  {{- $misses = append $misses (printf `(%s,missed=~"gap|both|total"}[2m])) and %s unless %s or vector(0))` $judged $shared $hopeless) }}
{{- end }}
{{- $share := printf "((%s) / (%s}[2m])) > 0) or vector(0))" (join " + " $misses) $judged }}
{{- printf "min_over_time(%s[2m:5s]) * clamp_max(%s / %v, 1.5)" (include "baton.readyNodes" .own) $share (.workload.autoscaling.missedShare | default 0.05) }}
{{- end }}

{{/* These two take label matchers, and give PromQL. */}}
{{- define "baton.readyNodes" -}}
sum(max by (url) (baton_node_state{ {{- . }},state="ready"}))
{{- end }}

{{- define "baton.requestsOn" -}}
sum(max by (url) (baton_node_requests_running{ {{- . }}} + baton_node_requests_waiting{ {{- . }}}))
{{- end }}
