schema: 1
title: The service's protocol does not allow this routing
explanation: >-
  Routers, splitters and intentions with permissions need an HTTP-like protocol, and every service along one discovery
  chain must share it. Consul refused the change because a service is tcp, by default or by its service-defaults, or
  differs from the rest. Set protocols before adding such entries, and remove the entries before the protocols.
submission: true
depth: 64
wins_over: [config-entry-rejected, gateway-config-invalid, xds-stream-closed]
patterns:
  - 'does not permit advanced routing or splitting'
  - 'uses inconsistent protocols'
  - 'incompatible with L7 intentions'
  - 'unexpected first node in discovery chain using protocol'
rules:
  - pattern: 'inconsistent protocols|advanced routing or splitting'
    asked_only: true
captures:
  - 'service "(?:[\w-]+/)*(?P<service>[\w.-]+)" has (?:protocol )?"(?P<protocol>\w+)"'
  - 'discovery chain "(?P<service>[\w.-]+)"'
  - 'uses a protocol "(?P<protocol>\w+)"'
phrases:
  - discovery chain uses a protocol "tcp" that does not permit advanced routing or splitting behavior
  - discovery chain uses inconsistent protocols
  - which is incompatible with L7 intentions permissions
by_hand:
  - >-
    Read each service's effective protocol, Chain.Protocol: curl -s -H "X-Consul-Token: $CONSUL_HTTP_TOKEN" "$CONSUL_HTTP_ADDR"/v1/discovery-chain/<service>
tests:
  matches:
    - text: 'Error writing config entry service-router/cart: Unexpected response code: 500 (discovery chain "cart" uses a protocol "tcp" that does not permit advanced routing or splitting behavior)'
      values: {service: cart, protocol: tcp}
    - text: 'discovery chain "cart" uses inconsistent protocols; service "stock" has "tcp" which is not "http"'
      values: {service: stock, protocol: tcp}
    - 'service "cart" has protocol "tcp", which is incompatible with L7 intentions permissions'
  ignores:
    - "InconsistentGroupProtocolException: The group member's supported protocols are incompatible"
