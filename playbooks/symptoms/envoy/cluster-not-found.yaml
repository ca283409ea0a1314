schema: 1
title: Envoy routes to a cluster that it does not have
of_a_request: true
explanation: >-
  A route or listener names an upstream cluster that Consul has not delivered to this proxy. The upstream may be
  undeclared or unregistered, or the proxy may have rejected or missed the update that carried it.
depth: 25
response_flags: [NC]
patterns:
  - '\bunknown cluster ''[^'']'
  - '\] cluster not found\b'
rules:
  - pattern: '\bcluster_not_found\b'
    near: ['envoy|response_(code|flags)|\bNC\b|details|^\W*cluster_not_found\W*$']
  - pattern: '^\W*(unknown cluster|cluster not found)\W*$|\.no_cluster: [1-9]|no clusters? (found )?for upstream'
    asked_only: true
captures:
  - 'cluster ''?(?P<service>[\w-]+)\.[\w-]+\.[\w-]+\.internal\.'
phrases:
  - Envoy unknown cluster
by_hand:
  - "List the clusters that the proxy has, on its admin API: GET /clusters"
tests:
  matches:
    - text: "[debug][router] [C4][S9] unknown cluster 'cart.default.dc1.internal.11111111-2222-3333-4444-555555555555.consul'"
      values: {service: cart}
    - '"GET / HTTP/1.1" 503 NC cluster_not_found - "-" 0 0 0 -'
  ignores:
    - "An error occurred (ClusterNotFoundException) when calling the ListServices operation: Cluster not found."
