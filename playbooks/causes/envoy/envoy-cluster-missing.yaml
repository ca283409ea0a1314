schema: 1
title: The proxy routes to a cluster that it does not have
for_each: instance
side: caller
priority: 60
explains: [cluster-not-found]
effect_of:
  - {at: same, causes: [proxy-never-configured, envoy-disconnected, envoy-rejected-config]}

let:
  envoy: instance.envoy
  missing: envoy.config.missing_clusters

screen: mesh.envoy.singles_out(listed.name)
applies_when: mesh.envoy.beyond_log and instance.envoy is present and not envoy.starting and envoy.config is present
confirmed_when: missing | any
linked_when: paste.symptoms | any and envoy.failed_with('NC') is present

headline: its proxy lacks a cluster that it routes to
finding: A listener or route of Envoy's leads to {{ missing | first }}, but that cluster never reached it.
ruled_out: Envoy has each cluster that it routes to.
evidence:
  - from: envoy.config
    shows: "clusters routed to, and not held: {{ missing | join }}"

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
  - name: the cluster never came
    given:
      replies:
        envoy web /config_dump:
          configs:
            - &listeners
              "@type": type.googleapis.com/envoy.admin.v3.ListenersConfigDump
              dynamic_listeners:
                - warming_state: {listener: {filter_chains: [{filters: [{typed_config: {rds: {route_config_name: api}}}]}]}}
            - &routes
              "@type": type.googleapis.com/envoy.admin.v3.RoutesConfigDump
              dynamic_route_configs:
                - route_config: {name: api, virtual_hosts: [{routes: [{route: {cluster: api.default.dc1.internal.td.consul}}]}]}
            - {"@type": &clusters type.googleapis.com/envoy.admin.v3.ClustersConfigDump}
    expect: confirmed
    says: ["api.default.dc1"]
  - name: it is there
    given:
      replies:
        envoy web /config_dump:
          configs:
            - *listeners
            - *routes
            - {"@type": *clusters, dynamic_active_clusters: [{cluster: {name: api.default.dc1.internal.td.consul}}]}
    expect: ruled_out
  - name: the configuration cannot be read
    given: {replies: {envoy web /config_dump: {status: 403}}}
    expect: unchecked
