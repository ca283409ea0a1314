schema: 1
title: A service cannot be registered or deregistered
explanation: >-
  Nomad or the Consul agent could not add a service or a check to the catalog, or could not remove one. Until it can,
  the catalog lacks instances that run, or sends traffic to ones that are gone. The usual reason is a token that was
  rotated or that may not write the service.
depth: 45
wins_over: [task-start-failed]
patterns:
  - '(failed|still unable) to update services in consul|failed deregistering agent (service|check)'
  - '(service|check) (''[^'']+'' |"[^"]+" )?(de)?registration blocked by ACLs'
  - '"?Catalog\.(Der|R)egister"? RPC failed|RPC failed to server: method=Catalog\.(Der|R)egister'
rules:
  - pattern: '(syncing|deregistering) (service|check) (\S+ )?failed|failed to sync (remote state|changes)'
    near: ['agent|consul']
  - pattern: 'unknown (service|check)( ID)? ["'']'
    near: ['_nomad-(task|check)|deregist']
  - pattern: 'hook "(group_services|task_services)" failed|\b(group_services|task_services): '
    near: ['unable to get address|regist|invalid port']
captures:
  - 'for service "(?P<service>[a-z0-9][\w-]*)"'
phrases:
  - failed to update services in Consul
  - Service deregistration blocked by ACLs
by_hand:
  - "On the node, see what the agent holds: curl -H \"X-Consul-Token: $CONSUL_HTTP_TOKEN\" localhost:8500/v1/agent/services"
tests:
  matches:
    - 'consul.sync: still unable to update services in Consul: failures=10 error="Unexpected response code: 500"'
    - text: 'pre-run hook "group_services" failed: unable to get address for service "cart": invalid port "http": port label not found'
      values: {service: cart}
  ignores:
    - "agent: Synced service: service=cart"
    - "consul.sync: successfully updated services in Consul"
