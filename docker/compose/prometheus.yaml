global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  # The router reports for the nodes too.
  - job_name: baton
    static_configs:
      - targets: ["router:8000"]
  # Their JVMs, and the engine's vllm: series.
  - job_name: baton-nodes
    static_configs:
      - targets: ["pair:8100", "pair:8200"]
