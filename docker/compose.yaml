# A cluster on the CPU, with Prometheus and Grafana. docs/kubernetes.md says how to start it.
name: baton

x-baton: &baton
  image: baton:0.1.0-cpu
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges]
  restart: unless-stopped
  volumes:
    - models:/cache/models

x-environment: &environment
  BATON_MODEL: ${BATON_MODEL:-HuggingFaceTB/SmolLM2-135M-Instruct}
  BATON_CLUSTER_TOKEN: ${BATON_CLUSTER_TOKEN:?see docs/kubernetes.md}
  BATON_ENCRYPTION:
  HF_TOKEN:

services:
  # Both nodes in one container, so that their link is mapped.
  pair:
    <<: *baton
    command: [pair, --host=pair]
    environment: *environment
    networks: [nodes]
    stop_grace_period: 615s

  router:
    <<: *baton
    command: [router, --host=0.0.0.0, "--prefill-url=http://pair:8100", "--decode-url=http://pair:8200"]
    environment:
      <<: *environment
      BATON_API_KEY: ${BATON_API_KEY:?see docs/kubernetes.md}
      BATON_OPERATOR_TOKEN: ${BATON_OPERATOR_TOKEN:?see docs/kubernetes.md}
      BATON_DISAGGREGATE:
      OTEL_EXPORTER_OTLP_ENDPOINT:
    depends_on: [pair]
    networks: [default, nodes]
    ports: ["127.0.0.1:8000:8000"]
    stop_grace_period: 315s

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../helm/baton/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
    networks: [default, nodes]
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
    volumes:
      - ./compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/baton.yaml:ro
      - ./compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/baton.yaml:ro
      - ../helm/baton/files:/etc/baton:ro
    ports: ["127.0.0.1:3000:3000"]

networks:
  # Only the router and Prometheus need to reach the nodes.
  nodes:

volumes:
  models:
