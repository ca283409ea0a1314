# The game day's incidents, chosen for how often they page people. docs/gameday.md gives the method.
#
#   edge (ingress gateway) → web → checkout → payments → ledger (on the storage node)
#                            web → catalog
#   mailer has a Consul service and no sidecar. reports has a service with provider = "nomad".
#
# settings  quick: the lab's own. users: no access logs, health by checks, rescheduling with back-off, and Consul's
#           check_update_interval of 5 minutes. users-metrics: the same, with Envoy's metrics port mapped.
# has       What the person has. An alert names a service and says what fired; `log`, `reply` and the nomad commands
#           are taken from the staged mesh.
# root      The cause and the subject that must come first. A healthy mesh has none.
# names     What the answer must name.
# also      Further faults on the path, which the answer must show.

# Healthy meshes

- name: healthy-complaint
  settings: quick
  broken: Nothing. A customer has complained.
  has: {sentence: "is $checkout down? a customer says they can't pay"}
- name: healthy-after-deploy
  settings: quick
  broken: Nothing. A new version of payments has just rolled out.
  has: {job-status: $payments}
- name: healthy-idle-job
  settings: users
  broken: Nothing. Someone has stopped reports, which nothing calls.
  has: {sentence: "getting reports of errors on the site, anything wrong with $web?"}
- name: healthy-after-restart
  settings: users-metrics
  broken: Nothing. Someone restarted catalog, and an alert fired while it was away.
  has: {alertmanager: {alert: ServiceDown, service: $catalog, summary: "$catalog has had no healthy instance for 1m"}}

# Deployments

- name: deploy-drops-variable
  settings: quick
  broken: A new version of payments lacks DATABASE_URL, and exits at start.
  has: {alertmanager: {alert: HighErrorRate, service: $web, summary: "More than 5% of requests to $web fail"}}
  root: {cause: app-task-down, subject: $payments}
  names: [DATABASE_URL]
- name: deploy-crashes-deep
  settings: users
  broken: A new version of ledger imports a module that is not there. Nomad reschedules it with back-off.
  has: {reply: /checkout}
  root: {cause: app-task-down, subject: $ledger}
  names: [psycopg]
- name: deploy-stuck-half-way
  settings: users-metrics
  broken: A new version of payments crashes. One old instance still serves, and the deployment has failed.
  has: {job-status: $payments}
  root: {cause: app-task-down, subject: $payments}
  names: [psycopg]
- name: deploy-rolled-back
  settings: quick
  broken: A new version of checkout crashed, and auto_revert brought the old one back.
  has: {sentence: "I deployed $checkout a minute ago but it is still running the old version, what happened?"}
  root: {cause: deploy-rolled-back, subject: $checkout}
  names: [DATABASE_URL]
- name: canary-not-promoted
  settings: quick
  broken: A healthy canary of catalog waits for someone to promote it.
  has: {job-status: $catalog}
  root: {cause: canary-awaits-promotion, subject: $catalog}
  names: [promote]
- name: deploy-left-paused
  settings: quick
  broken: Someone paused a rollout of payments half way.
  has: {sentence: "the $payments rollout has been stuck at 50%, any idea why?"}
  root: {cause: deploy-paused, subject: $payments}
  names: [resume]
- name: slow-start-misses-deadline
  settings: users
  broken: A new version of catalog warms its cache for longer than healthy_deadline.
  has: {job-run: $catalog}
  root: {cause: healthy-deadline-too-short, subject: $catalog}
  names: [healthy_deadline]
- name: deploy-drops-requests
  settings: quick
  broken: payments has no shutdown_delay, so requests fail while it rolls out.
  has: {sentence: "we get a burst of 503s from $payments every time we deploy it"}
  root: {cause: shutdown-delay-missing, subject: $payments}
  names: [shutdown_delay]
- name: service-renamed
  settings: quick
  broken: A new version of ledger registers as ledger-api, and payments still calls ledger.
  has: {log: $checkout}
  root: {cause: service-renamed, subject: $ledger}
  names: [$ledger-api]

# No instance runs

- name: job-stopped
  settings: quick
  broken: Someone has stopped ledger.
  has: {reply: /checkout}
  root: {cause: job-stopped, subject: $ledger}
  names: [stopped]
- name: scaled-to-zero
  settings: users
  broken: An autoscaler has scaled payments to 0.
  has: {sentence: "why is $checkout down?"}
  root: {cause: group-scaled-to-zero, subject: $payments}
  names: [nomad job scale]
- name: no-room
  settings: quick
  broken: A new version of checkout asks for more memory than any node has.
  has: {job-run: $checkout}
  root: {cause: job-not-placed, subject: $checkout}
  names: [memory]
- name: constraint-unmet
  settings: users-metrics
  broken: ledger was stopped and run again with a constraint that no node meets.
  has: {grafana: {alert: Checkout error rate, service: $checkout}}
  root: {cause: job-not-placed, subject: $ledger}
  names: [meta.disk]
- name: node-drained
  settings: quick
  broken: The only node that ledger can run on was drained for maintenance.
  has: {datadog: {alert: 5xx rate is high, service: $web}}
  root: {cause: node-drained, subject: $storage}
  names: [kernel upgrade, $ledger]
- name: node-lost
  settings: users
  broken: The only node that ledger can run on has lost power.
  has: {alertmanager: {alert: HighErrorRate, service: $checkout, summary: "More than 5% of requests to $checkout fail"}}
  root: {cause: node-down, subject: $storage}
  names: [$ledger]
- name: reschedules-used-up
  settings: users
  broken: ledger crashed while its database was away, until Nomad gave up. The database is back.
  has: {sentence: "the database is back but $ledger is still not running"}
  root: {cause: reschedules-exhausted, subject: $ledger}
  names: [reschedule]

# A task does not start, or does not stay up

- name: template-waits
  settings: quick
  broken: A new version of payments has a template that reads a Nomad variable which nobody has written.
  has: {alloc-status: $payments}
  root: {cause: template-dependency-missing, subject: $payments}
  names: [nomad/jobs/$payments]
- name: artifact-missing
  settings: quick
  broken: A new version of checkout downloads an artifact that was never uploaded.
  has: {grafana: {alert: Web error rate, service: $web}}
  root: {cause: artifact-unavailable, subject: $checkout}
  names: [rules-2.4.json]
- name: restarted-by-check
  settings: quick
  broken: A new version of catalog starts slowly, and check_restart kills it before it is ready.
  has: {alloc-status: $catalog}
  root: {cause: check-restart-too-eager, subject: $catalog}
  names: [grace]
- name: sidecar-crashes
  settings: quick
  broken: A new version of payments passes its proxy a flag that Envoy does not have.
  has: {sentence: "$checkout can't reach $payments"}
  root: {cause: sidecar-task-down, subject: $payments}
  names: [connect-proxy-$payments]

# A check fails

- name: check-path-moved
  settings: users
  broken: A new version of ledger's job checks /healthz, and the app has only /health.
  has: {datadog: {alert: 5xx rate is high, service: $checkout}}
  root: {cause: check-path-not-found, subject: $ledger}
  names: [/healthz, "404"]
- name: app-on-another-port
  settings: quick
  broken: A new version of payments listens on port 8000, and its job still says 5000.
  has: {log: $web}
  root: {cause: check-port-closed, subject: $payments}
  names: ["5000"]
- name: database-away
  settings: users-metrics
  broken: ledger has lost its database, and says so on /health.
  has: {alertmanager: {alert: HighErrorRate, service: $web, summary: "More than 5% of requests to $web fail"}}
  root: {cause: app-reports-unwell, subject: $ledger}
  names: [database]
- name: check-too-slow
  settings: quick
  broken: catalog's /health has come to take longer than the check's timeout.
  has: {reply: /catalog}
  root: {cause: check-times-out, subject: $catalog}
  names: [timeout]

# Running, but failing

- name: app-answers-500
  settings: users-metrics
  broken: ledger passes its check, but every query fails on a column that a migration has dropped.
  has: {grafana: {alert: Web error rate, service: $web}}
  root: {cause: app-answers-errors, subject: $ledger}
  names: [settled_at]
- name: app-hangs
  settings: quick
  broken: ledger passes its check, but its requests wait for ever on a lock.
  has: {sentence: "$checkout is timing out"}
  root: {cause: app-hangs, subject: $ledger}
- name: one-bad-instance
  settings: quick
  broken: One of payments' two instances has used up its connection pool, and fails every request.
  has: {sentence: "about half of the requests to $checkout fail, the rest are fine"}
  root: {cause: one-instance-failing, subject: $payments}
  names: [$allocation]
- name: ghost-instance
  settings: quick
  broken: Consul still lists an instance of payments as passing, though its allocation is gone.
  has: {log: $checkout}
  root: {cause: stale-registration, subject: $payments}
  names: [$allocation]

# The mesh's own faults, far below the alert

- name: intention-deleted
  settings: users
  broken: The intention that lets payments call ledger was deleted.
  has: {alertmanager: {alert: HighErrorRate, service: $web, summary: "More than 5% of requests to $web fail"}}
  root: {cause: intention-denies, subject: $payments}
  names: [$ledger]
- name: wrong-local-port
  settings: quick
  broken: A new version of ledger lacks local_service_port, so its sidecar dials the host's port.
  has: {reply: /checkout}
  root: {cause: sidecar-wrong-local-port, subject: $ledger}
  names: ["5000"]
- name: upstream-misspelt
  settings: users-metrics
  broken: A new version of payments names its upstream legder.
  has: {log: $web}
  root: {cause: upstream-not-registered, subject: $payments}
  names: [$legder, $ledger]

# Outside the mesh

- name: worker-crashes
  settings: users
  broken: A new version of mailer, which has no sidecar, lacks DATABASE_URL.
  has: {alertmanager: {alert: NomadJobFailed, job: $mailer, summary: "Job $mailer has failed allocations"}}
  root: {cause: app-task-down, subject: $mailer}
  names: [DATABASE_URL]
- name: nomad-service-unwell
  settings: quick
  broken: reports, whose service has provider = "nomad", has lost its database and says so on /health.
  has: {sentence: "$reports is down"}
  root: {cause: app-reports-unwell, subject: $reports}
  names: [database]

# More than one fault

- name: two-branches-at-once
  settings: quick
  broken: payments was scaled to 0, and the intention from web to catalog was deleted. The alert is about checkout.
  has: {datadog: {alert: 5xx rate is high, service: $checkout}}
  root: {cause: group-scaled-to-zero, subject: $payments}
- name: two-on-one-path
  settings: quick
  broken: ledger was stopped while a healthy canary of checkout waits for promotion.
  has: {alertmanager: {alert: HighErrorRate, service: $web, summary: "More than 5% of requests to $web fail"}}
  root: {cause: job-stopped, subject: $ledger}
  also: [{cause: canary-awaits-promotion, subject: $checkout}]
- name: old-fault-elsewhere
  settings: quick
  broken: mailer had already failed, and nothing calls it. Then the intention from checkout to payments was deleted.
  has: {reply: /checkout}
  root: {cause: intention-denies, subject: $checkout}
  names: [$payments]
- name: old-fault-on-another-branch
  settings: users-metrics
  broken: A deployment of catalog had already failed for want of memory, and its old version serves. Then ledger was stopped.
  has: {sentence: "$web is throwing 503s since a minute ago"}
  root: {cause: job-stopped, subject: $ledger}
