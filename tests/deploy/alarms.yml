# For `promtool test rules`: each alarm sounds for its fault, and none on a busy, healthy night.
rule_files: [../../deploy/monitoring/alarms.yml]
evaluation_interval: 30s
tests:
  - name: a busy night with a replica that was scaled away, and triples that wait for triage
    interval: 1m
    input_series:
      - { series: 'up{job="stormplan", component="extractor", instance="a"}', values: 1x30 }
      - { series: 'up{job="stormplan", component="extractor", instance="b"}', values: 1x5 0 stale }
      - { series: 'stormplan_serving{component="extractor"}', values: 1x30 }
      - { series: 'stormplan_bus_connected{component="extractor"}', values: 1x30 }
      - { series: 'stormplan_lag{service="extractor", subject="messages"}', values: 900x30 }
      - { series: 'stormplan_lag{service="extractor", subject="informative"}', values: 0+900x30 }
      - { series: 'stormplan_handled_total{component="extractor", subject="messages"}', values: 0+900x30 }
      - { series: 'stormplan_calls_total{component="desk", code="NOT_FOUND"}', values: 0+5x30 }
      - { series: 'stormplan_calls_total{component="desk", code="INTERNAL"}', values: 1x30 }
      - { series: stormplan_dead_letters, values: 0x30 }
      - { series: stormplan_disk_free_bytes, values: 50x30 }
      - { series: stormplan_disk_size_bytes, values: 100x30 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 20m, exp_samples: [] }

  - name: everything goes wrong
    interval: 1m
    input_series:
      - { series: 'up{job="stormplan", component="extractor"}', values: 1x5 stale }
      - { series: 'up{job="stormplan", component="planner"}', values: 0x30 }
      - { series: 'stormplan_serving{component="desk"}', values: 0x30 }
      - { series: 'stormplan_bus_connected{component="desk"}', values: 1x30 }
      - { series: 'stormplan_serving{component="cloner"}', values: 0x30 }
      - { series: 'stormplan_bus_connected{component="cloner"}', values: 0x30 }
      - { series: 'stormplan_lag{service="planner", subject="domains"}', values: 1x30 }
      - { series: 'stormplan_lag{service="extractor", subject="messages"}', values: 4500000x30 }
      - { series: 'stormplan_handled_total{component="extractor", subject="messages"}', values: 7x30 }
      - { series: stormplan_dead_letters, values: 2x30 }
      - { series: 'stormplan_figure{name="feeds.down"}', values: 1x30 }
      - { series: 'stormplan_calls_total{component="desk", code="INTERNAL"}', values: _x17 1x12 }
      - { series: 'process_start_time_seconds{job="stormplan", component="advisor"}', values: 0+60x30 }
      - { series: stormplan_disk_free_bytes, values: 5x30 }
      - { series: stormplan_disk_size_bytes, values: 100x30 }
    promql_expr_test:
      - expr: count by (alertname, component, service) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { value: 1, labels: '{alertname="ServiceDown", component="extractor"}' }
          - { value: 1, labels: '{alertname="ServiceDown", component="planner"}' }
          - { value: 1, labels: '{alertname="ServiceDegraded", component="desk"}' }
          - { value: 1, labels: '{alertname="BusUnreachable"}' }
          - { value: 1, labels: '{alertname="PlansWaiting", service="planner"}' }
          - { value: 1, labels: '{alertname="ConsumerStuck", service="planner"}' }
          - { value: 1, labels: '{alertname="ConsumerStuck", service="extractor"}' }
          - { value: 1, labels: '{alertname="MessagesBehind", service="extractor"}' }
          - { value: 1, labels: '{alertname="BusFilling"}' }
          - { value: 1, labels: '{alertname="DeadMessages"}' }
          - { value: 1, labels: '{alertname="FeedDown"}' }
          - { value: 1, labels: '{alertname="CallsFailing", component="desk"}' }
          - { value: 1, labels: '{alertname="Restarting", component="advisor"}' }
          - { value: 1, labels: '{alertname="DiskLow"}' }
