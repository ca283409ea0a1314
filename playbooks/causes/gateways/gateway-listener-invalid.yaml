schema: 1
title: The gateway's file has a listener or service that will be refused
for_each: gateway
priority: 10
explains: [gateway-config-invalid]
breaks_when: false

let:
  ingress: gateway.kind == 'ingress-gateway'
  listener: gateway.invalid_listener
  rule: listener.broken_rule

screen: listed.gateway_kind is present and listed.service.gateway.from_file
# What Consul holds has passed these rules, and says nothing of a config that was refused.
applies_when: gateway.from_file and gateway.kind != 'mesh-gateway'
confirmed_when: listener is present or gateway.repeated_links | any or (gateway.kind == 'api-gateway' and gateway.listeners is empty)

headline: its file has a {{ 'listener' if rule is present else 'config' }} that will be refused
finding: >-
  {% if rule == 'bad-port' %}A listener has no port between 1 and 65535.
  {% elif rule == 'clash' %}Two listeners share {{ 'port ' ~ listener.port if ingress else 'a name, or a port without the same protocol and hostname' }}.
  {% elif rule == 'bad-protocol' %}The protocol of the listener on port {{ listener.port }} is not one of tcp, http{{ ', http2, grpc' if ingress else '' }}.
  {% elif rule == 'no-name' %}The listener on port {{ listener.port }} has {{ 'a service with no name' if ingress else 'no name' }}.
  {% elif rule == 'no-service' %}The listener on port {{ listener.port }} has no service.
  {% elif rule == 'tcp-many' %}The listener on port {{ listener.port }} is tcp, which takes one service, and it has {{ listener.service_names | join }}.
  {% elif rule == 'tcp-wildcard' %}The listener on port {{ listener.port }} is tcp, which cannot take the service "*".
  {% elif rule == 'tcp-hosts' %}The listener on port {{ listener.port }} is tcp, which cannot route by host, and it has {{ listener.hosts | join }}.
  {% elif rule == 'same-host' %}The listener on port {{ listener.port }} has the host {{ listener.repeated_hosts | join }} more than once.
  {% elif rule == 'same-service' %}The listener on port {{ listener.port }} has the service {{ listener.repeated_services | join }} more than once.
  {% elif rule == 'wildcard-hosts' %}The service "*" on port {{ listener.port }} cannot have hosts.
  {% elif rule == 'bad-host' %}The host "{{ listener.malformed_hosts | first }}" is not a DNS name; a * may only be the whole first label.
  {% elif rule == 'star-with-tls' %}The host "*" cannot go into a certificate, and the gateway has TLS enabled.
  {% elif gateway.kind == 'api-gateway' %}An API gateway needs a listener.
  {% else %}The gateway links {{ gateway.repeated_links | join }} more than once.{% endif %}
ruled_out: Its ports, protocols, services and hosts follow the rules that meshbot knows.
evidence:
  - {from: listener, shows: "port {{ listener.port }}, protocol {{ listener.protocol | default('unset') }}"}
  - {from: gateway, when: listener is absent, shows: 'the config of "{{ gateway.name }}"'}

fix:
  - manual: >-
      {% if rule is not known %}Give each listener its own port; a tcp listener one named service and no hosts; and each host to one service.
      {% elif rule in ['bad-port', 'clash'] %}Give each listener a port of its own{{ ', or put the services of both in one http listener' if ingress else ' and a name of its own' }}.
      {% elif rule == 'bad-protocol' %}Set its protocol to that of its services.
      {% elif rule == 'no-name' %}Add the name.
      {% elif rule == 'no-service' %}Add a service to it, or remove it.
      {% elif rule is matching('^tcp-') %}If the services speak HTTP, set the listener's protocol to "http", and theirs too in service-defaults.
      Otherwise give each service a tcp listener of its own, by name and with no hosts.
      {% elif rule == 'same-host' %}Leave that host on one service. To split it by path, use a service-router.
      {% elif rule == 'wildcard-hosts' %}Remove those hosts, or name the service that they are for.
      {% elif rule in ['bad-host', 'star-with-tls'] %}Write each host as a DNS name, such as shop.example.com or *.example.com.
      {% elif rule == 'same-service' %}List the service once, with all its hosts.
      {% elif gateway.kind == 'api-gateway' %}Add a listener with a Name, Port and Protocol.
      {% else %}Link each service once.{% endif %}
risk: None; Consul stores no part of a config that it refuses.
verify: "meshbot lint <job-or-entry-file>  # finds nothing, and the file is then accepted"
by_hand: meshbot lint <job-or-entry-file>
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
