schema: 1
title: The proxy has no routes for a listener
for_each: instance
side: caller
priority: 60
explains: [no-route]
effect_of:
  - {at: same, causes: [proxy-never-configured, envoy-disconnected, envoy-rejected-config]}

let:
  envoy: instance.envoy
  missing: envoy.config.missing_routes

screen: mesh.envoy.singles_out(listed.name)
applies_when: mesh.envoy.beyond_log and instance.envoy is present and not envoy.starting and envoy.config is present
confirmed_when: missing | any
linked_when: paste.symptoms | any and envoy.failed_with('NR') is present

headline: its proxy lacks the routes of a listener
finding: A listener of Envoy's waits for the route table "{{ missing | first }}", which it does not have, so it can serve no request.
ruled_out: Envoy has the routes that each listener asks for.
evidence:
  - from: envoy.config
    shows: "route tables asked for, and not held: {{ missing | join }}"

fix:
  - manual: >-
      Look in the log of the Consul agent on the proxy's node for why it was not sent, and in the proxy's own log for an
      update that Envoy rejected.
  - alternative: true
    say: "If neither shows anything, have Consul send everything again:"
    replace_allocation: instance.allocation
risk: Replacing the allocation drops its open connections.
verify: "meshbot check {{ envoy.service_name }}  # then repeat the request that failed"
by_hand:
  - >-
    curl -s 127.0.0.2:{{ envoy.admin_port }}/config_dump  # in the allocation's network
references:
  - https://github.com/hashicorp/consul/blob/main/troubleshoot/validate/validate.go

tests:
  - name: the route table never came
    given:
      replies:
        envoy web /config_dump:
          configs:
            - &listeners
              "@type": type.googleapis.com/envoy.admin.v3.ListenersConfigDump
              dynamic_listeners:
                - warming_state: {listener: {filter_chains: [{filters: [{typed_config: {rds: {route_config_name: api}}}]}]}}
            - {"@type": type.googleapis.com/envoy.admin.v3.ClustersConfigDump}
    expect: confirmed
    says: ['"api"']
  - name: it is there
    given:
      replies:
        envoy web /config_dump:
          configs:
            - *listeners
            - "@type": type.googleapis.com/envoy.admin.v3.RoutesConfigDump
              dynamic_route_configs:
                - route_config: {name: api, virtual_hosts: [{routes: [{route: {cluster: api.default.dc1.internal.td.consul}}]}]}
    expect: ruled_out
  - name: the dump holds listeners alone
    given: {replies: {envoy web /config_dump: {configs: [*listeners]}}}
    expect: unchecked
