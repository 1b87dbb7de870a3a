{{- if .Values.networkPolicy.enabled }}
{{- $release := include "baton.release" . | fromYaml }}
{{- $routers := (include "baton.router" . | fromJson).selector }}
{{- /* One workload of each pool tells its engine, and only the auto layout's single one has a group's ports. */}}
{{- $pools := dict }}
{{- range include "baton.poolWorkloads" . | fromJsonArray }}{{ $_ := set $pools .pool . }}{{ end }}
{{- range $pool, $w := $pools }}
{{- $nodes := merge (dict "baton/pool" $pool) $release }}
{{- $grouped := list }}
{{- if eq (include "baton.command" $w) "group" }}
  {{- range include "baton.nodePorts" $w | fromJsonArray }}{{ $grouped = append $grouped (int .containerPort) }}{{ end }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "baton.metadata" (dict "root" $ "suffix" (ternary "nodes" (printf "%s-nodes" $pool) (eq $pool "default"))) }}
spec:
  podSelector:
    matchLabels: {{- toYaml $nodes | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- toYaml $nodes | nindent 14 }}
      {{- /* Other engines' transfers use ports that the kernel picks. */}}
      {{- if eq $w.engine "baton" }}
      ports:
        - {port: 8100}
        - {port: 8200}
        {{- /* Two cache groups for each of 16 stages, and a drafter's two, listed, since not every plugin knows endPort. */}}
        {{- range $role := list "prefill" "decode" }}
        {{- range until 34 }}
        - {port: {{ add (include "baton.kvPort" $role) . }}}
        {{- end }}
        {{- end }}
        {{- range $first := $grouped }}
        {{- range until 35 }}
        - {port: {{ add $first . }}}
        {{- end }}
        {{- end }}
      {{- end }}
    {{- with $.Values.networkPolicy.nodesFrom }}
    - from: {{- toYaml . | nindent 8 }}
    {{- end }}
    - from:
        - podSelector:
            matchLabels: {{- toYaml $routers | nindent 14 }}
        {{- with $.Values.networkPolicy.metricsFrom }}{{ toYaml . | nindent 8 }}{{ end }}
      ports: [{port: 8100}, {port: 8200}{{ range $grouped }}, {port: {{ . }}}{{ end }}]
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "baton.metadata" (dict "root" . "suffix" "router") }}
spec:
  podSelector:
    matchLabels: {{- toYaml $routers | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8000}]
      {{- with .Values.networkPolicy.routerFrom }}
      from:
        - podSelector: # for helm test
            matchLabels: {{- toYaml $release | nindent 14 }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
