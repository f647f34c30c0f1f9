# Alerts for a fleet. Test a change with: promtool test rules sermo-alerts.test.yml

groups:
  - name: sermo
    rules:
      # What a host cannot tell you itself.
      - alert: SermoUnreachable
        expr: up{job="sermo"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Sermo on {{ $labels.instance }} does not answer"

      - alert: SermoNotificationsStuck
        expr: sermo_outbox_pending > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot deliver through {{ $labels.notifier }}"

      # What shows only across hosts.
      - alert: SermoServiceFailedOnMostHosts
        expr: |
          sum by (service) (sermo_service_state{state="failed"}) > 1
          and
          sum by (service) (sermo_service_state{state="failed"})
            > sum by (service) (sermo_service_state{state!="disabled"}) / 2
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} has failed on {{ $value }} hosts"

      # Sermo's own notifiers may already tell you of the rest.
      - alert: SermoServiceFailed
        expr: sermo_service_state{state="failed"} == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} on {{ $labels.instance }} has failed"

      - alert: SermoWatchFailed
        expr: sermo_watch_state{state="failed"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The watch {{ $labels.watch }} on {{ $labels.instance }} is firing"

      - alert: SermoCheckCannotRun
        expr: sermo_check_unavailable == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The check {{ $labels.check }} of {{ $labels.service }} on {{ $labels.instance }} cannot run"

      - alert: SermoServiceKeepsRestarting
        expr: sum by (instance, service) (increase(sermo_operations_total{action="restart", status="ok"}[1h])) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} on {{ $labels.instance }} keeps being restarted"

      # A ratio says little about a day that went mostly unobserved.
      - alert: SermoAvailabilityLow
        expr: sermo_sla_ratio{window="day"} < 0.99 and sermo_sla_coverage{window="day"} > 0.5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} on {{ $labels.instance }} was up {{ $value | humanizePercentage }} of the last day"

      - alert: SermoPanicMode
        expr: sermo_panic == 1
        labels: {severity: warning}
        annotations:
          summary: "Automatic actions are switched off on {{ $labels.instance }}"
