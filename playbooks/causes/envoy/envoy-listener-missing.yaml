schema: 1
title: The proxy has no listener for an upstream
for_each: instance
side: caller
priority: 60
explains: [local-upstream-unreachable]
effect_of:
  - {at: same, causes: [proxy-never-configured, envoy-disconnected, envoy-rejected-config, upstream-bind-port-clash]}
towards: missing | map(attribute='name')

let:
  envoy: instance.envoy
  missing: envoy.upstreams_without_listener
  upstream: missing | first

screen: mesh.envoy.singles_out(listed.name)
applies_when: >-
  mesh.envoy.beyond_log and instance.envoy is present
  and not envoy.starting and envoy.config is present and instance.upstreams | any
confirmed_when: missing | any
linked_when: upstream.bind_port in paste.ports

headline: its proxy has no listener for {{ upstream.name }}
finding: >-
  Upstream {{ upstream.name }} is declared on {{ upstream.bind_address }}:{{ upstream.bind_port }}, but Envoy has no
  listener there, so the app's connections to it are refused.
ruled_out: Envoy has a listener for each declared upstream.
evidence:
  - from: envoy.config
    shows: "listeners on ports: {{ envoy.config.listener_ports | join if envoy.config.listener_ports | any else 'none' }}"
  - from: upstream
    shows: upstream {{ upstream.name }} on port {{ upstream.bind_port }}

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
  - name: the listener never came
    given:
      replies:
        envoy web /config_dump: {configs: [{"@type": &listeners type.googleapis.com/envoy.admin.v3.ListenersConfigDump}]}
    expect: confirmed
    says: ["127.0.0.1:9001"]
  - name: it is there
    given:
      replies:
        envoy web /config_dump:
          configs:
            - "@type": *listeners
              dynamic_listeners:
                - active_state: {listener: {address: {socket_address: {address: 127.0.0.1, port_value: 9001}}}}
    expect: ruled_out
  - name: the configuration cannot be read
    given: {replies: {envoy web /config_dump: {status: 403}}}
    expect: unchecked
