global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alarms.yml]

# Alarms show in Grafana. To have them sent to someone, name the office's Alertmanager:
# alerting:
#   alertmanagers: [{ static_configs: [{ targets: ["alertmanager.example:9093"] }] }]

scrape_configs:
  - job_name: stormplan
    scheme: https
    # All services share a certificate, and replicas are reached by address.
    tls_config: { ca_file: /run/secrets/ca.crt, server_name: gateway }
    static_configs:
      - targets:
          - advisor:9464
          - cloner:9464
          - compiler:9464
          - desk:9464
          - gateway:9464
          - ingest:9464
          - planner:9464
          - recognizer:9464
    dns_sd_configs:
      - { names: [extractor], type: A, port: 9464, refresh_interval: 15s }
    relabel_configs:
      - { source_labels: [__address__], regex: "(.+):9464", target_label: component }
      - { source_labels: [__meta_dns_name], regex: "(.+)", target_label: component }
