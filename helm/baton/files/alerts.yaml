groups:
  - name: baton
    rules:
      - alert: BatonNoDecodeNode
        expr: absent(baton_node_ready{job="baton",role="decode"} == 1)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No router sees a ready decode node, so no request can be served.
