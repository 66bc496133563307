# Example Prometheus rules. Site-wide gauges are the same on every replica, hence `max`.
groups:
  - name: nl-task
    rules:
      - alert: NlTaskDown
        expr: up{job="nl-task"} == 0 or nl_task_ready == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} is down, or cannot use its database" }
      - alert: NlTaskNeedsAttention
        expr: max(nl_task_attention) > 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: "{{ $value }} tasks or notices need a person" }
      - alert: NlTaskCallbacksFailing
        expr: sum by (owner) (rate(nl_task_callback_failures_total[2m])) > 0 and max by (owner) (nl_task_callback_backlog) > 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.owner }} keeps failing to book" }
      - alert: NlTaskCallbackBacklog
        expr: max by (owner) (nl_task_callback_backlog) > 100
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: "{{ $labels.owner }} has {{ $value }} callbacks to confirm" }
      - alert: NlTaskSystemFailing
        expr: min by (peer) (nl_task_peer_failing{side="system"}) == 1 and on (peer) sum by (peer) (rate(nl_task_call_seconds_count{result="failed"}[2m])) > 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "Calls to {{ $labels.peer }} fail" }
      - alert: NlTaskOldTask
        expr: max by (status) (nl_task_oldest_task_age_seconds{status!="CREATED"}) > 2 * 3600
        labels: { severity: ticket }
        annotations: { summary: "A task in {{ $labels.status }} is more than two hours old" }
      - alert: NlTaskStillPaused
        expr: max(nl_task_pauses) > 0
        for: 1h
        labels: { severity: ticket }
        annotations: { summary: "Dispatch has been paused for an hour" }
      - alert: NlTaskSlowCommits
        expr: histogram_quantile(0.99, sum by (le, instance) (rate(nl_task_commit_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: "Commits on {{ $labels.instance }} are slow" }
