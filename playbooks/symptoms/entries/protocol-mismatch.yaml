schema: 1
title: A service's protocol does not match the listener's
explanation: >-
  Consul refuses an ingress listener whose protocol differs from that of a service behind it. A service's protocol
  comes from its service-defaults entry, else from proxy-defaults, else it is tcp. Nothing in the Nomad job changes it.
submission: true
depth: 64
wins_over: [gateway-config-invalid, config-entry-rejected, connect-job-invalid]
patterns:
  - 'does not match (the )?defined listener protocol'
rules:
  - pattern: 'has protocol \W?(tcp|http2?|grpc)\b'
    asked_only: true
captures:
  - 'service "?(?:[\w-]+/)*(?P<service>[\w.-]+)"? has protocol'
  - 'has protocol \W?(?P<protocol>\w+)'
  - 'listener protocol \W?(?P<listener_protocol>\w+)'
phrases:
  - 'service has protocol "tcp", which does not match defined listener protocol "http"'
by_hand:
  - >-
    Read the effective protocol, Chain.Protocol: curl -s -H "X-Consul-Token: $CONSUL_HTTP_TOKEN" "$CONSUL_HTTP_ADDR"/v1/discovery-chain/<service>
references:
  - https://github.com/hashicorp/nomad/issues/8647
tests:
  matches:
    - text: 'Error submitting job: Unexpected response code: 500 (service "cart" has protocol "tcp", which does not match defined listener protocol "http")'
      values: {service: cart, protocol: tcp, listener_protocol: http}
    - text: has protocol tcp
      values: {protocol: tcp}
    - does not match defined listener
  ignores:
    - protocol
    - 'protocol = "tcp"'
