schema: 1
title: No node has what the constraint in the error asks for
for_each: cluster
# After the causes that name a waiting job. This one answers `nomad job plan`, which stores none.
priority: 40
explains: [constraint-consul, cni-plugins-missing, transparent-proxy-prereq]

let:
  attribute: paste.constraint | extract('attr\\.(consul\\.version|plugins\\.cni\\.version\\.[\\w-]+)')
  minimum: paste.constraint | extract('>= (\\d+\\.\\d+\\S*)') | default('0.0')
  nodes: nomad.nodes | selectattr('schedulable')
  fit: >-
    nodes | selectattr('consul_version', 'ge', minimum) | first if attribute == 'consul.version'
    else nodes | selectattr('consul_cni_version', 'ge', minimum) | first if 'consul-cni' in attribute
    else nodes | rejectattr('missing_bridge_plugins', 'containing', attribute | extract('[\\w-]+$')) | first
  node: nodes | first

applies_when: attribute is present and nodes | any
confirmed_when: fit is absent
linked_when: attribute is present

headline: no node has {{ attribute }}
finding: >-
  No schedulable node has {{ attribute }}{% if minimum != '0.0' %} {{ minimum }} or later{% endif %}.
  Nomad adds that constraint itself, for {% if attribute == 'consul.version' %}Consul services{% elif 'consul-cni' in attribute %}transparent_proxy{% else %}bridge mode{% endif %}.
ruled_out: Node {{ fit.name }} has {{ attribute }}; see whether the job's datacenters, pool and constraints allow it.
evidence:
  - from: node.fingerprint
    shows: "{{ node.name }}: {{ attribute }} {{ node.attribute(attribute) | default('is not set') }}"

fix:
  - when: maybe(attribute is absent) or attribute == 'consul.version'
    manual: Run Consul on the nodes, and give the Nomad client's consul block its address and a token with agent:read.
  - when: maybe(attribute != 'consul.version')
    manual: >-
      Put {{ "HashiCorp's consul-cni binary" if 'consul-cni' in attribute else 'the CNI reference plugins' }} in the
      client's cni_path (/opt/cni/bin) on the nodes, and restart the Nomad client.
risk: Tasks keep running while a Nomad client restarts, but its proxies lose their link to Consul for that time.
verify: "nomad job plan <file>  # places the group"
by_hand:
  - "nomad node status -verbose {{ node.short_id }} | grep -E 'consul|cni'"
references:
  - https://github.com/hashicorp/nomad/blob/main/nomad/job_endpoint_hooks.go

tests:
  - name: a plan fails, so no job waits
    given:
      nodes:
        node-1: &bare {Attributes: {plugins.cni.version.consul-cni: null}}
        node-2: {SchedulingEligibility: ineligible}
    paste: &plan 'Constraint "${attr.plugins.cni.version.consul-cni} semver >= 1.4.2": 1 nodes excluded by filter'
    expect: confirmed
    says: ["consul-cni 1.4.2 or later", "consul-cni binary"]
  - name: one node has it
    given:
      nodes: {node-1: *bare}
    paste: *plan
    expect: ruled_out
    says: ["Node node-2 has"]
  - name: the nodes cannot be read
    given:
      replies: {nomad /v1/nodes: {status: 403}}
    paste: *plan
    expect: unchecked
  - name: there is no error
    given:
      nodes: {node-1: *bare, node-2: *bare}
    expect: nothing
