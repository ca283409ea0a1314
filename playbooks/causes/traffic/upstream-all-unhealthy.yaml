schema: 1
title: No instance of the service passes its health checks
for_each: service
side: destination
priority: 80
explains:
  - no-healthy-upstream
  # The sidecar accepts the app's connection, then closes it.
  - symptom: local-upstream-unreachable
    when: paste.line is not matching('(?i)refused')
  - service-check-failing
effect_of:
  - {at: same, gives: [no-healthy-upstream, service-check-failing], when: not taken_out}
  - {at: node, gives: [no-healthy-upstream, node-lost], when: not taken_out}
  - {at: upstream, causes: [gateway-instance-down], when: gateways | any}
towards: gateways

let:
  own: service.routing.targets | selectattr('name', 'eq', service.name)
  none_healthy: service.endpoints | any and not service.reachable
  ways_in: service.registrations if service.fails_behind_gateway else service.endpoints
  proxy_checks: service.endpoints | map(attribute='checks') | flatten | selectattr('failing')
  # The sidecar's alias check only repeats the app's own, which says more.
  failing: >-
    (service.registrations | map(attribute='checks') | flatten | selectattr('failing')) + proxy_checks
  telling: failing | rejectattr('name', 'matching', '^Connect Sidecar Aliasing')
  check: ((telling | selectattr('output')) + telling + failing) | first
  # A check starts critical. While it stays so, the catalog may show no output for five minutes.
  silent: not telling | selectattr('output') | any
  deploying: (paste.symptoms is empty or silent) and service.starting
  taken_out: failing | selectattr('maintenance') | any and telling | rejectattr('maintenance') is empty
  fails_over: own | selectattr('fails_over') | any
  instance: service.instances | first
  gateways: service.terminating_gateways if service.endpoints | selectattr('kind', 'eq', 'terminating-gateway') | rejectattr('healthy') | any else []
  in_maintenance: service.registrations | selectattr('in_maintenance')

screen: listed.failing
applies_when: mesh.has_cluster and service.endpoints | any
confirmed_when: none_healthy and own | any and not fails_over
excused_when:
  - when: deploying
    reason: '"{{ service.name }}" is still starting. Ask again in a minute'
unchecked_when:
  - when: none_healthy and fails_over
    reason: no instance of "{{ service.name }}" is healthy here, but its resolver fails over, and where to was not read
subject: >-
  instance.node if check.id == 'serfHealth' and instance.node is present
  and ways_in | map(attribute='node_name') | unique | length == 1 else service

headline: "{% if surely(taken_out) %}it is in maintenance mode{% else %}no instance passes its health checks{% endif %}"
finding: >-
  {% if service.fails_behind_gateway %}Every instance of "{{ service.name }}" has a critical check, so its terminating gateway has nowhere to send a request.
  {% else %}{% if service.endpoints | length == 1 %}The only way in to "{{ service.name }}" has{% else %}All {{ service.endpoints | length }}
  ways in to "{{ service.name }}" have{% endif %} a critical check, so callers' proxies have nowhere to send a request.{% endif %}
  {% if check.output is empty %}"{{ check.name }}" is critical, and the catalog does not have its output yet.
  {%- else %}"{{ check.name }}" says: {{ check.output | truncate(160) }}{% endif %}
ruled_out: >-
  {% if none_healthy %}Its config entries send its traffic elsewhere.{% else %}"{{ service.name }}" has a healthy instance.{% endif %}
evidence:
  - from: ways_in
    shows: 0 of {{ ways_in | length }} healthy
  - from: check
    shows: '"{{ check.name }}" is critical'

fix:
  - for: in_maintenance
    only_if: in_maintenance | any
    say: It is in maintenance mode. When that work is done, against the Consul agent of {{ item.node_name }}, run
    command: consul maint -disable -service={{ item.id }}
  - when: not surely(check.maintenance)
    manual: >-
      Fix the problem that the failing check reports.
      {%- if surely(check.output is empty) %} The Consul agent of its node has the output, at /v1/agent/checks.{% endif %}
  - only_if: check.maintenance and check.of_node
    manual: Its node is in maintenance mode. When that work is done, run `consul maint -disable` there.
risk: None. Traffic returns as soon as one instance passes.
verify: meshbot check {{ service.name }}
by_hand:
  - >-
    curl -s -H "X-Consul-Token: $CONSUL_HTTP_TOKEN" "$CONSUL_HTTP_ADDR"/v1/health/{{ 'service' if surely(service.fails_behind_gateway) else 'connect' }}/{{ service.name }}
    | jq '.[].Checks[] | select(.Status == "critical") | [.Name, .Output]'
dead_ends:
  - Removing the check only sends requests to instances that cannot answer them.
references:
  - https://github.com/hashicorp/consul/blob/main/website/content/api-docs/health.mdx

tests:
  - name: the app's check fails, and the sidecar's alias with it
    given:
      checks: &failing
        api:
          alive: {Status: critical, Output: "HTTP GET http://192.0.2.11:20000/health: 500 Internal Server Error"}
          Connect Sidecar Aliasing: {Status: critical, Output: 'Aliased check "alive" failing'}
    paste: no healthy upstream
    expect: confirmed
    target: api
    says: ['"alive" says: HTTP GET', 0 of 1 healthy]
  - name: its node's agent is gone, which is the node's fault
    given:
      checks: {node-1: {Serf Health Status: {Status: critical, Output: Agent not live or unreachable}}}
    expect: confirmed
    target: node-1
  - name: a service outside the mesh fails behind a healthy terminating gateway
    given:
      jobs: &calls_billing {web: {service: {"connect.sidecar_service.proxy.upstreams[api].destination_name": billing}}}
      replies:
        consul /v1/health/service/billing:
          - &down
            Node: {Node: external, Address: 192.0.2.50}
            Service: {ID: billing, Service: billing, Port: 5432}
            Checks: [&probe {Node: external, CheckID: probe, Name: probe, Status: critical, Output: connection refused, ServiceID: billing, ServiceName: billing}]
        consul /v1/health/state/any: [*probe]
    paste: no healthy upstream
    service: web
    target: billing
    expect: confirmed
    says: [its terminating gateway has nowhere, '"probe" says: connection refused']
  - name: another instance behind that gateway is healthy
    given:
      jobs: *calls_billing
      replies:
        consul /v1/health/service/billing: [*down, {Node: {Node: other}, Service: {ID: billing-2, Service: billing}, Checks: []}]
    service: billing
    target: billing
    expect: ruled_out
  - name: one of two instances is healthy
    given:
      jobs: {api: {group: {count: 2}}}
      checks: {node-1: {Serf Health Status: {Status: critical, Output: Agent not live or unreachable}}}
    service: api
    target: api
    expect: ruled_out
  - name: a warning keeps an instance in the mesh
    given:
      checks: {api: {Connect Sidecar Aliasing: {Status: warning, Output: slow}}}
    expect: ruled_out
  - name: its check has never passed, so the catalog has no output
    given:
      checks: &silent {api: {Connect Sidecar Listening: {Status: critical, Output: ""}}}
    target: api
    expect: confirmed
    says: ['"Connect Sidecar Listening" is critical, and the catalog does not have its output yet', /v1/agent/checks]
  - name: it has only just started
    given:
      allocations: {api: {ClientStatus: pending, CreateTime: "nanos:now-5", TaskStates: null}}
      checks: *silent
    paste: no healthy upstream
    service: api
    target: api
    expect: unchecked
  - name: it fails over
    given:
      checks: *failing
      entries: {service-resolver/api: {Failover: {"*": {Datacenters: [dc2]}}}}
    target: api
    expect: unchecked
  - name: its traffic is redirected
    given:
      checks: *failing
      entries: {service-resolver/api: {Redirect: {Service: web}}}
    target: api
    expect: ruled_out
  - name: its health cannot be read
    given:
      replies: {consul /v1/health/connect/api: {status: 403}}
    service: api
    target: api
    expect: unchecked
  - name: its first allocation is still pulling its image
    given: &deploying
      allocations: {api: {ClientStatus: pending, CreateTime: "nanos:now-5", TaskStates: null}}
      checks: {api: {Connect Sidecar Listening: {Status: critical, Output: connection refused}}}
    target: api
    expect: unchecked
  - name: a request failed meanwhile
    given: *deploying
    paste: no healthy upstream
    target: api
    expect: confirmed
