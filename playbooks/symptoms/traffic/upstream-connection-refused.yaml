schema: 1
title: Envoy's connection was refused
of_a_request: true
explanation: >-
  Envoy dialled an address and the kernel answered that nothing listens there. The refusal comes either from a
  destination's sidecar or, more often, from the local port where that sidecar expects its app. Health checks can stay
  green meanwhile, because they do not pass through the sidecar.
causes: [sidecar-wrong-local-port, app-not-listening, app-task-down, sidecar-task-down]
depth: 32
wins_over: [upstream-connection-failure]
patterns:
  - 'delayed[ _]connect(ion)?[ _]error:?[ _]?(111\b|61\b|connection[ _]refused)'
  - 'immediate[ _]connect[ _]error:?[ _](111\b|connection[ _]refused)'
  - 'transport[ _]failure[ _]reason"?:? ?"?connection[ _]refused'
  - 'reset reason:? connection refused'
rules:
  - pattern: '\bconnect(ion)? error:? 111\b'
    asked_only: true
phrases:
  - "delayed connect error: 111"
  - "delayed connect error: Connection refused"
by_hand:
  - "List the ports that the app listens on: nomad alloc exec -namespace <namespace> -task <task> <alloc> cat /proc/net/tcp"
  - >-
    Compare them with Proxy.LocalServicePort: curl -s -H "X-Consul-Token: $CONSUL_HTTP_TOKEN" "$CONSUL_HTTP_ADDR"/v1/health/connect/<service>
references:
  - https://github.com/hashicorp/nomad/issues/20540
tests:
  matches:
    - "upstream connect error or disconnect/reset before headers. reset reason: remote connection failure, transport failure reason: delayed connect error: 111"
    - "upstream connect error or disconnect/reset before headers. retried and the latest reset reason: remote connection failure, transport failure reason: delayed connect error: Connection refused"
    - '"GET /cart HTTP/1.1" 503 UF upstream_reset_before_response_started{remote_connection_failure,delayed_connect_error:_111} - "-" 0 152 1 -'
  ignores:
    - "transport failure reason: delayed connect error: 113"
    - "transport failure reason: delayed connect error: 110"
    - 'connect() failed (111: Connection refused) while connecting to upstream, client: 10.0.0.9, server: shop'
