# Scrapes each host through its TLS proxy; docs/prometheus.md has the steps.

rule_files:
  - sermo-alerts.yml

scrape_configs:
  - job_name: sermo
    scheme: https
    metrics_path: /sermo/metrics
    basic_auth:
      username: prometheus # any name will do
      password_file: sermo-password
    static_configs:
      - targets: [web1.example.com, web2.example.com]
