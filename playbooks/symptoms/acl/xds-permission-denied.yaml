schema: 1
title: Consul refused the proxy's token
explanation: >-
  Consul closed the proxy's configuration stream because its token is unknown or lacks service:write on the service.
  The proxy gets no listeners, routes or certificates until it connects with a token that has that right.
depth: 72
wins_over: [xds-stream-closed, consul-acl-denied, nomad-acl-denied]
patterns:
  - 'gRPC config stream (to \S+ )?closed( since \w+ ago)?: (7|16)\b'
rules:
  - pattern: 'gRPC config stream|error handling ADS|AggregatedResources|agent\.envoy(\.xds)?: '
    near: ['permission ?denied|ACL not found|unauthenticated|lacks permission']
    unless: ['connect error: (13|permission denied)|\.sock\S* permission denied']
captures:
  - 'lacks permission ''(?P<permission>\w+:\w+)''(?: on "(?P<resource>[^"]+)")?'
  - 'accessor(?:ID)? ''(?P<accessor>[0-9a-f-]{36})'''
  - 'lacks permission ''service:\w+'' on "(?P<service>[\w.-]+?)(?:-sidecar-proxy)?"'
phrases:
  - "gRPC config stream closed: 7, permission denied"
  - "unauthenticated: ACL not found"
by_hand:
  - "List the token's policies and roles: consul acl token read -id <accessor>"
references:
  - https://github.com/hashicorp/nomad/issues/19666
tests:
  matches:
    - text: >-
        DeltaAggregatedResources gRPC config stream to local_agent closed: 7, Permission denied: token with AccessorID
        '0b5e2f1c-7a34-4c8e-9d21-6f0a1b2c3d4e' lacks permission 'service:write' on "cart"
      values: {permission: "service:write", resource: cart, service: cart, accessor: 0b5e2f1c-7a34-4c8e-9d21-6f0a1b2c3d4e}
    - 'agent.envoy: Error handling ADS delta stream: error="rpc error: code = Unauthenticated desc = ACL not found"'
  ignores:
    - "gRPC config stream to local_agent closed: 14, connection timeout"
    - "rpc error: code = PermissionDenied desc = permission denied"
