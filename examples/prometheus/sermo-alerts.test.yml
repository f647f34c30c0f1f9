# promtool test rules sermo-alerts.test.yml

rule_files: [sermo-alerts.yml]

tests:
  - name: a host in trouble, beside one that is well or recovers in time
    interval: 1m
    input_series:
      - {series: 'up{job="sermo", instance="a"}', values: 0x20}
      - {series: 'up{job="sermo", instance="b"}', values: 1x17 0 0 0}
      - {series: 'sermo_outbox_pending{instance="a", notifier="mail"}', values: 2x20}
      - {series: 'sermo_outbox_pending{instance="b", notifier="mail"}', values: 2x10 0x10}
      - {series: 'sermo_watch_state{instance="a", watch="disk", state="failed"}', values: 1x20}
      - {series: 'sermo_watch_state{instance="b", watch="disk", state="ok"}', values: 1x20}
      - {series: 'sermo_check_unavailable{instance="a", service="db", check="sql"}', values: 1x20}
      - {series: 'sermo_check_unavailable{instance="b", service="db", check="sql"}', values: 0x20}
      - {series: 'sermo_operations_total{instance="a", service="db", action="restart", status="ok"}', values: 1+1x20}
      - {series: 'sermo_operations_total{instance="b", service="db", action="restart", status="ok"}', values: 9x20}
      - {series: 'sermo_sla_ratio{instance="a", service="db", window="day"}', values: 0.9x20}
      - {series: 'sermo_sla_coverage{instance="a", service="db", window="day"}', values: 1x20}
      - {series: 'sermo_sla_ratio{instance="b", service="db", window="day"}', values: 0.9x20}
      - {series: 'sermo_sla_coverage{instance="b", service="db", window="day"}', values: 0.1x20}
      - {series: 'sermo_panic{instance="a"}', values: 1x20}
      - {series: 'sermo_panic{instance="b"}', values: 0x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="SermoUnreachable", instance="a"}', value: 1}
          - {labels: '{alertname="SermoNotificationsStuck", instance="a"}', value: 1}
          - {labels: '{alertname="SermoWatchFailed", instance="a"}', value: 1}
          - {labels: '{alertname="SermoCheckCannotRun", instance="a"}', value: 1}
          - {labels: '{alertname="SermoServiceKeepsRestarting", instance="a"}', value: 1}
          - {labels: '{alertname="SermoAvailabilityLow", instance="a"}', value: 1}
          - {labels: '{alertname="SermoPanicMode", instance="a"}', value: 1}

  - name: a failure spreads from one host of three to two
    interval: 1m
    input_series:
      - {series: 'sermo_service_state{instance="a", service="db", state="failed"}', values: 1x20}
      - {series: 'sermo_service_state{instance="b", service="db", state="monitored"}', values: 1x10 0x10}
      - {series: 'sermo_service_state{instance="b", service="db", state="failed"}', values: 0x10 1x10}
      - {series: 'sermo_service_state{instance="c", service="db", state="monitored"}', values: 1x20}
    alert_rule_test:
      - {alertname: SermoServiceFailed, eval_time: 4m}
      - alertname: SermoServiceFailed
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, service: db, state: failed}
            exp_annotations: {summary: db on a has failed}
      - {alertname: SermoServiceFailedOnMostHosts, eval_time: 10m}
      - alertname: SermoServiceFailedOnMostHosts
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: critical, service: db}
            exp_annotations: {summary: db has failed on 2 hosts}
