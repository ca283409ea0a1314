schema: 1
title: Envoy's circuit breaker refused the request
of_a_request: true
explanation: >-
  The proxy reached its limit of connections or pending requests for this upstream and failed the request without
  sending it. Either the limit is too low for the traffic, or the upstream has slowed down and requests pile up.
depth: 24
response_flags: [UO]
patterns:
  - 'reset reason:? overflow'
  - 'upstream_reset_before_response_started\{overflow'
  - 'x-envoy-overloaded\W+true'
  - '\benvoy overloaded\b'
  - '\] max pending (streams|requests) overflow|\] max (streams|requests) overflow'
rules:
  - pattern: 'x-envoy-overloaded|\bupstream overflow|upstream_(rq_pending|rq_retry|cx|cx_pool)_overflow\W+[1-9]'
    unless: ['_overflow: 0|header map: ']
    asked_only: true
phrases:
  - "reset reason: overflow"
  - "x-envoy-overloaded: true"
by_hand:
  - "Read the limits under UpstreamConfig: consul config read -kind service-defaults -name <caller>"
tests:
  matches:
    - "upstream connect error or disconnect/reset before headers. reset reason: overflow"
    - '{"response_flags":"UO","response_code":503}'
  ignores:
    - "fatal error: stack overflow"
    - "cluster.local_app.upstream_rq_pending_overflow: 0"
    - '[info][main] response header map: 432 bytes: :status,server,x-envoy-overloaded'
