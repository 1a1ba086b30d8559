scrape_configs:
  - job_name: spate
    scrape_interval: 5s
    static_configs:
      - targets: ["spate:7447"]
