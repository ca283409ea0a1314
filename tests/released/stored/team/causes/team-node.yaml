schema: 1
title: A node is described
for_each: node
confirmed_when: node.name == 'node-1' and node.nomad_version >= '1.9'
finding: >-
  {{ node.name }} is {{ node.status }} in {{ node.datacenter }}, pool {{ node.pool }}, with Consul
  {{ node.consul_version }}, gRPC on {{ node.attribute('consul.grpc') }}, and modes {{ node.network_modes | sort }}.
tests:
  - {name: the first node, expect: confirmed, says: [node-1 is ready in dc1, gRPC on 8502]}
