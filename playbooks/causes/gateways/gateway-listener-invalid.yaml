schema: 1
title: The gateway's file has a listener or service that will be refused
for_each: gateway
priority: 10
explains: [gateway-config-invalid]

let:
  ingress: gateway.kind == 'ingress-gateway'
  listeners: gateway.listeners
  tcp: listeners | selectattr('protocol', 'eq', 'tcp')
  protocols: "['tcp', 'http', 'http2', 'grpc'] if ingress else ['tcp', 'http']"
  # Each of these is the first listener that breaks one rule.
  bad_port: (listeners | selectattr('port', 'lt', 1) + listeners | selectattr('port', 'gt', 65535)) | first
  clash: listeners | selectattr('clashes') | first
  # Later releases add protocols to API gateways, so only a missing one is sure to be refused there.
  bad_protocol: (listeners | rejectattr('protocol', 'in', protocols) if ingress else listeners | rejectattr('protocol')) | first
  unnamed: (listeners | selectattr('service_names', 'containing', '') if ingress else listeners | rejectattr('name')) | first
  no_service: listeners | rejectattr('service_names') | first if ingress and gateway.links | any
  tcp_many: tcp | selectattr('service_count', 'gt', 1) | first
  tcp_wildcard: tcp | selectattr('service_names', 'containing', '*') | first
  tcp_hosts: tcp | selectattr('hosts') | first
  same_host: listeners | selectattr('repeated_hosts') | first
  same_service: listeners | selectattr('repeated_services') | first
  wildcard_hosts: gateway.links | selectattr('wildcard') | selectattr('hosts') | first if ingress
  hosts: listeners | map(attribute='hosts') | flatten
  bad_host: hosts | select('ne', '*') | select('matching', '^\\*[^.]|^.+\\*|\\.\\.|^\\.') | first
  star_with_tls: gateway.tls_enabled and '*' in hosts
  no_listener: gateway.kind == 'api-gateway' and listeners is empty
  listener: >-
    [bad_port, clash, bad_protocol, unnamed, no_service, tcp_many, tcp_wildcard, tcp_hosts, same_host, same_service] | select | first

screen: listed.gateway_kind is present and listed.service.gateway.from_file
# What Consul holds has passed these rules, and says nothing of a config that was refused.
applies_when: gateway.from_file and gateway.kind != 'mesh-gateway'
confirmed_when: >-
  listener is present or wildcard_hosts is present or bad_host is present or star_with_tls or no_listener or gateway.repeated_links | any

finding: >-
  {% if bad_port is present %}A listener has no port between 1 and 65535.
  {% elif clash is present %}Two listeners share {{ 'port ' ~ clash.port if ingress else 'a name, or a port without the same protocol and hostname' }}.
  {% elif bad_protocol is present %}The protocol of the listener on port {{ listener.port }} is not one of {{ protocols | join }}.
  {% elif unnamed is present %}The listener on port {{ listener.port }} has {{ 'a service with no name' if ingress else 'no name' }}.
  {% elif no_service is present %}The listener on port {{ listener.port }} has no service.
  {% elif tcp_many is present %}The listener on port {{ listener.port }} is tcp, which takes one service, and it has {{ listener.service_names | join }}.
  {% elif tcp_wildcard is present %}The listener on port {{ listener.port }} is tcp, which cannot take the service "*".
  {% elif tcp_hosts is present %}The listener on port {{ listener.port }} is tcp, which cannot route by host, and it has {{ listener.hosts | join }}.
  {% elif same_host is present %}The listener on port {{ listener.port }} has the host {{ listener.repeated_hosts | join }} more than once.
  {% elif same_service is present %}The listener on port {{ listener.port }} has the service {{ listener.repeated_services | join }} more than once.
  {% elif wildcard_hosts is present %}The service "*" on port {{ wildcard_hosts.listener_port }} cannot have hosts.
  {% elif bad_host is present %}The host "{{ bad_host }}" is not a DNS name; a * may only be the whole first label.
  {% elif star_with_tls %}The host "*" cannot go into a certificate, and the gateway has TLS enabled.
  {% elif no_listener %}An API gateway needs a listener.
  {% else %}The gateway links {{ gateway.repeated_links | join }} more than once.{% endif %}
ruled_out: Its ports, protocols, services and hosts keep the rules that meshbot knows.
evidence:
  - from: listener
    shows: port {{ listener.port }}, protocol {{ listener.protocol | default('unset') }}
  - from: wildcard_hosts | default(gateway)
    when: listener is absent
    shows: the config of "{{ gateway.name }}"

fix:
  - manual: >-
      {% if listener is not known %}Give each listener its own port; a tcp listener one named service and no hosts; and each host to one service.
      {% elif bad_port or clash %}Give each listener a port of its own{{ ', or put the services of both in one http listener' if ingress else ' and a name of its own' }}.
      {% elif bad_protocol %}Set its protocol to that of its services.
      {% elif unnamed %}Add the name.
      {% elif no_service %}Add a service to it, or remove it.
      {% elif tcp_many or tcp_wildcard or tcp_hosts %}If the services speak HTTP, set the listener's protocol to "http", and theirs too in service-defaults.
      Otherwise give each service a tcp listener of its own, by name and with no hosts.
      {% elif same_host %}Leave that host on one service. To split it by path, use a service-router.
      {% elif same_service %}List the service once, with all its hosts.
      {% elif wildcard_hosts %}Remove those hosts, or name the service that they are for.
      {% elif bad_host or star_with_tls %}Write each host as a DNS name, such as shop.example.com or *.example.com.
      {% elif no_listener %}Add a listener with a Name, Port and Protocol.
      {% else %}Link each service once.{% endif %}
risk: None; nothing of a refused config is stored.
verify: "meshbot lint <job-or-entry-file>  # finds nothing, and the file is then accepted"
by_hand:
  - meshbot lint <job-or-entry-file>
references:
  - https://github.com/hashicorp/consul/blob/main/agent/structs/config_entry_gateways.go
  - https://github.com/hashicorp/nomad/blob/main/nomad/structs/services.go

tests:
  - name: two services on a listener with no protocol
    files:
      edge.hcl: |
        Kind = "ingress-gateway"
        Name = "edge"
        Listeners = [{ Port = 7000, Services = [{ Name = "web" }, { Name = "api" }] }]
    expect: confirmed
    says: ["port 7000 is tcp, which takes one service"]
  - name: one host on two listeners
    files:
      edge.hcl: |
        Kind = "ingress-gateway"
        Name = "edge"
        Listeners = [
          { Port = 80, Protocol = "http", Services = [{ Name = "web", Hosts = ["*.example.com"] }] },
          { Port = 81, Protocol = "http", Services = [{ Name = "web", Hosts = ["*.example.com"] }] },
        ]
    expect: ruled_out
  - name: what Consul holds was not refused
    expect: nothing
