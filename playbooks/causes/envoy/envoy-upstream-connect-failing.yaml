schema: 1
title: The proxy cannot connect to an upstream
for_each: instance
side: caller
priority: 80
explains: [upstream-connection-failure, upstream-connection-refused]
effect_of:
  - at: upstream
  - {at: same, causes: [envoy-disconnected, leaf-cert-expired, leaf-cert-missing]}
towards: (failing + in_dump) | map(attribute='service_name') | unique

let:
  envoy: instance.envoy
  failing: envoy.upstreams | selectattr('connect_failing')
  in_dump: envoy.upstreams | selectattr('connect_failures.from_dump') | selectattr('mostly_failed')
  cluster: (failing + in_dump) | first
  failures: cluster.connect_failures
  to_sidecar: maybe(cluster.target.in_catalog)

screen: mesh.envoy.singles_out(listed.name)
applies_when: instance.envoy is present and (envoy.upstreams | selectattr('connect_failures') | any or failing | any)
confirmed_when: failing | selectattr('connect_failures.rising') | any
likely_when: (failing + in_dump) | any
linked_when: paste.symptoms | any and failing | any

headline: its proxy cannot connect to {{ cluster.label }}
finding: >-
  Envoy's connections to {{ cluster.target.title }} fail before a request is sent. Either the network drops them, nothing
  listens at the address, or the TLS handshake fails.
ruled_out: Envoy's connections to its upstreams are not failing.
evidence:
  - from: cluster.last_failed('UF')
    shows: "{{ cluster.last_failed('UF').summary }}"
  - from: failures
    shows: "{{ cluster.name }}: {{ failures.total }} failed connections{% if failures.rising %}, and rising{% endif %}"

fix:
  - when: to_sidecar
    manual: >-
      Run meshbot check {{ cluster.service_name }}{% if cluster.target.place is present %} against {{ cluster.target.place }}{% endif %}.
      If that finds nothing, open the destination sidecar's port between the two nodes; Nomad picks it from 20000-32000 by default.
  - when: not to_sidecar
    manual: >-
      From the proxy's node, try to connect to {{ cluster.addresses | join if cluster.addresses | any else cluster.target.title }}.
      If that fails, check that something listens there, and that the network lets the connection through.
risk: A wider firewall rule exposes every dynamic port, so limit it to the Nomad clients.
verify: "meshbot check {{ envoy.service_name }}  # then repeat the request that failed"
by_hand:
  - >-
    curl -s 127.0.0.2:{{ envoy.admin_port }}/clusters | grep -E 'health_flags|cx_connect_fail'  # in the allocation's network
references:
  - https://github.com/hashicorp/consul/blob/main/troubleshoot/proxy/stats.go

tests:
  - name: the counter is rising
    given:
      replies:
        envoy web /stats:
          - &four "cluster.api.default.dc1.internal.td.consul.upstream_cx_connect_fail: 4"
          - "cluster.api.default.dc1.internal.td.consul.upstream_cx_connect_fail: 6"
    expect: confirmed
    says: ["connections to api"]
  - name: the counter rose long ago
    given: {replies: {envoy web /stats: *four}}
    expect: ruled_out
  - name: Consul's JSON access log shows it
    given:
      logs:
        web/connect-proxy-web/stdout: '{"start_time":"time:now-8","response_code":503,"response_flags":"UF","upstream_host":"192.0.2.11:20001","upstream_cluster":"api.default.dc1.internal.td.consul"}'
    service: web
    expect: likely
    says: ["503 UF to 192.0.2.11:20001"]
  - name: the log's line is of the upstream in another datacenter
    given:
      jobs:
        web:
          service:
            connect.sidecar_service.proxy.upstreams[second]: {local_bind_port: 9002, datacenter: south}
            connect.sidecar_service.proxy.upstreams[second].destination_name: api
      logs:
        web/connect-proxy-web/stdout: |
          [time:now-8] "GET / HTTP/1.1" 503 UF 0 98 1 - "-" "-" "id" "127.0.0.1:9002" "192.0.2.70:8443"
          [time:now-7] "GET / HTTP/1.1" 200 - 0 98 1 1 "-" "-" "id" "127.0.0.1:9001" "192.0.2.11:20001"
    service: web
    expect: likely
    says: [connections to api in datacenter south]
  - name: the destination's own 503 is passed on
    given:
      logs:
        web/connect-proxy-web/stdout: '[time:now-8] "GET / HTTP/1.1" 503 - 0 98 1 1 "-" "-" "id" "127.0.0.1:9001" "192.0.2.11:20001"'
    expect: nothing
  - name: the stats cannot be read
    given: {replies: {envoy web /stats: {status: 403}}}
    expect: unchecked
