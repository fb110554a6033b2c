# docs/operations.md says what to do about each. A target's label `component` names its service.
groups:
  - name: stormplan
    rules:
      # A stopped replica vanishes from discovery, so one that was there today counts as down too.
      - alert: ServiceDown
        expr: >
          max by (component) (max_over_time(up{component!="", job="stormplan"}[1d]))
          unless max by (component) (up{job="stormplan"}) == 1
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "No replica of {{ $labels.component }} answers" }

      - alert: ServiceDegraded
        expr: max by (component) (stormplan_serving == 0 and stormplan_bus_connected == 1) == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.component }} runs, but cannot do its work" }

      - alert: BusUnreachable
        expr: count(stormplan_bus_connected == 0)
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "{{ $value }} servers cannot reach NATS" }

      - alert: PlansWaiting
        expr: >
          sum by (service) (stormplan_lag{subject=~"documents|triples|reviews|domains|plans"}) > 0
        for: 3m
        labels: { severity: critical }
        annotations: { summary: "Uploads or plans have waited 3 minutes for {{ $labels.service }}" }

      - alert: ConsumerStuck
        expr: >
          sum by (service, subject) (stormplan_lag) > 0
          unless sum by (service, subject) (label_replace(
            rate(stormplan_handled_total[2m]), "service", "$1", "component", "(.*)")) > 0
          unless on (service, subject) stormplan_lag{service="extractor", subject="informative"}
        for: 3m
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.service }} takes nothing from {{ $labels.subject }}" }

      - alert: MessagesBehind
        expr: max by (service) (stormplan_lag{subject=~"messages|triaged"}) > 5000
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $value }} messages wait for {{ $labels.service }}, unread" }

      - alert: BusFilling
        expr: max by (subject) (stormplan_lag) > 4e6
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.subject }} will soon refuse its senders" }

      - alert: DeadMessages
        expr: max(stormplan_dead_letters) > 0
        labels: { severity: warning }
        annotations: { summary: "{{ $value }} messages have failed for good" }

      - alert: FeedDown
        expr: max(stormplan_figure{name="feeds.down"}) > 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "{{ $value }} sources cannot be read" }

      # A counter appears with its first failure, which `increase` alone would not see.
      - alert: CallsFailing
        expr: >
          count by (component) (
            increase(stormplan_calls_total{code=~"INTERNAL|RESOURCE_EXHAUSTED"}[10m]) > 0
            or (stormplan_calls_total{code=~"INTERNAL|RESOURCE_EXHAUSTED"}
                unless stormplan_calls_total offset 10m))
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.component }} has failed or turned away calls" }

      - alert: Restarting
        expr: max by (component) (changes(process_start_time_seconds{job="stormplan"}[15m])) > 2
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.component }} keeps starting again" }

      - alert: DiskLow
        expr: min(stormplan_disk_free_bytes / stormplan_disk_size_bytes) < 0.1
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "A disk has {{ $value | humanizePercentage }} left" }
