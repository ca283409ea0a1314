schema: 1
title: The gateway's config breaks a rule of Nomad or Consul
# A refused config is never stored, so the error is all the evidence.
for_each: cluster
priority: 15
explains: [gateway-config-invalid]
breaks_when: false

let:
  said: paste.line | lower
  where: "'the listener on port ' ~ paste.port if paste.port is present else 'a listener'"
  rule: >-
    'http-only' if said is matching('multiple services per listener are only supported for protocol')
    else 'tcp' if said is matching('multiple services per listener|wildcard service name is only|associating hosts to a service|wildcard name for')
    else 'port' if said is matching('on two listeners|requires valid port|not in the range|multiple listeners with')
    else 'protocol' if said is matching('protocol must be|requires protocol of|unsupported listener protocol')
    else 'empty' if said is matching('no service declared|one or more services|at least one (listener|service)|requires (a )?name|cannot be blank')
    else 'twice' if said is matching('must be unique|multiple times|more than once')
    else 'wildcard' if said is matching('hosts to a wildcard|can not also specify hosts')
    else 'host' if said is matching('valid dns|left-?most label|not allowed when tls')
    else 'needs-hosts' if said is matching('requires one or more hosts|at least one item in hosts')
    else 'tls' if said is matching('requires cafile|cert and key|certfile, cafile')
    else 'sds' if said is matching('tls\\.sds')
    else 'taken' if said is matching('cannot create a .* config entry with name|different gateway')
    else 'wan-port' if said is matching('must be set for mesh gateway')
    else 'kind' if said is matching('gateway configuration must be set')

applies_when: "'gateway-config-invalid' in paste.symptoms"
confirmed_when: rule is present
unchecked_when:
  - when: rule is absent
    reason: meshbot does not know the rule that this error gives
linked_when: true
subject: mesh.service(paste.gateway) if paste.gateway is present else mesh

headline: the gateway's config was refused
finding: >-
  {% if rule == 'http-only' %}This Consul takes several services only on an http listener, and {{ where }} has another protocol; the default is tcp.
  {% elif rule == 'tcp' %}A tcp listener takes exactly one named service and no hosts, and {{ where }} breaks that. A listener with no protocol is tcp.
  {% elif rule == 'port' %}Each listener needs a valid port{% if paste.port is present %}, and {{ paste.port }} is taken twice or out of range{% endif %}; an API gateway's needs a name of its own too.
  {% elif rule == 'protocol' %}A listener's protocol is not one that this kind of gateway takes.
  {% elif rule == 'empty' %}The gateway, or {{ where }}, lacks a listener, a service or a service's name.
  {% elif rule == 'twice' %}A host or service is listed twice{% if paste.port is present %} in {{ where }}{% endif %}.
  {% elif rule == 'wildcard' %}The service "*" cannot have hosts.
  {% elif rule == 'host' %}{{ 'The host ' ~ (paste.host | json) if paste.host is present else 'A host' }} is not a DNS name that the gateway can serve.
  {% elif rule == 'needs-hosts' %}A service of {{ where }} needs hosts, and has none.
  {% elif rule == 'tls' %}The TLS settings of {{ (paste.service | json) if paste.service is present else 'a linked service' }} are incomplete.
  {% elif rule == 'sds' %}An SDS certificate needs both a cluster name and a certificate resource.
  {% elif rule == 'taken' %}The gateway's name, or a service that it links, already belongs to another gateway.
  {% elif rule == 'wan-port' %}A mesh gateway's service needs a port, which becomes its WAN address.
  {% else %}A gateway block takes exactly one of ingress, terminating and mesh.{% endif %}
  Nothing was stored, so the last valid config is still in force.
evidence:
  - from: paste
    shows: "{{ paste.line | truncate(240) }}"

fix:
  - manual: >-
      {% if rule in ['tcp', 'http-only'] %}If the services speak HTTP, set the listener's protocol to "http", and theirs too in service-defaults.
      Otherwise give each service a listener of its own, by name and with no hosts.
      {% elif rule == 'port' %}Give each listener its own port between 1 and 65535, or put the services of both in one http listener.
      {% elif rule == 'protocol' %}Use one of the protocols that the error lists. HTTPS is "http" with TLS turned on.
      {% elif rule == 'empty' %}Add what is missing, or remove the empty block.
      {% elif rule == 'twice' %}List each service and each host once. To split one host by path, use a service-router.
      {% elif rule == 'wildcard' %}Remove those hosts, or name the service that they are for.
      {% elif rule == 'host' %}Write it like shop.example.com or *.example.com. A bare "*" is allowed only without TLS.
      {% elif rule == 'needs-hosts' %}List the Host headers that clients send in the service's `hosts`.
      {% elif rule == 'tls' %}Set ca_file whenever sni or a client certificate is set, and cert_file and key_file together.
      {% elif rule == 'sds' %}Set cluster_name and cert_resource in the tls block's sds.
      {% elif rule == 'taken' %}Rename this gateway, or remove the name from the other gateway's entry if that one is retired.
      {% elif rule == 'wan-port' %}Add a port to the group's network, and set the service's `port` to its label.
      {% elif rule == 'kind' %}Keep one of the three, and give any other gateway a service of its own.
      {% else %}Correct the field that the error names, and submit it again.{% endif %}
risk: None; Consul stores no part of a config that it refuses.
verify: It is accepted when submitted again.
by_hand:
  - "meshbot lint <job-or-entry-file>  # gives the line"
references:
  - https://github.com/hashicorp/consul/blob/main/agent/structs/config_entry_gateways.go
  - https://github.com/hashicorp/nomad/blob/main/nomad/structs/services.go

tests:
  - name: two services on a tcp listener
    paste: Multiple services per listener are only supported for L7 protocols, 'http', 'grpc' and 'http2' (listener on port 7000)
    expect: confirmed
    says: ["the listener on port 7000 breaks that", "a listener of its own"]
  - name: a host twice
    paste: "Error writing config entry ingress-gateway/edge: Hosts must be unique within a specific listener (listener on port 8000)"
    expect: confirmed
    target: edge
    says: ["listed twice in the listener on port 8000"]
  - name: half a key pair
    paste: Service "billing" must have a CertFile, CAFile, and KeyFile specified for TLS origination
    expect: confirmed
    says: ['settings of "billing"']
  - name: a rule that meshbot does not know
    paste: "Error writing config entry api-gateway/front: Unexpected response code: 500 (something new)"
    expect: unchecked
  - name: a refusal for another reason
    paste: service "api" has protocol "tcp", which does not match defined listener protocol "http"
    expect: nothing
