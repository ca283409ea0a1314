schema: 1
title: Consul is too old for what was asked of it
for_each: cluster
priority: 20
explains:
  - symptom: constraint-consul
    when: by_constraint
  - symptom: placement-failed
    when: by_constraint and paste.line is matching('consul\\.version')
  - symptom: config-entry-rejected
    when: by_kind
breaks_when: false

let:
  waiting: nomad.clients.held_back | selectattr('least_version', 'present')
  pasted: paste.constraint | extract('consul\\.version\\} (?:semver |version )?(?:>= )?(\\d+\\.\\d[\\w.-]*)') | version
  held: waiting | selectattr('clients_too_old') | first
  # If the job got past the constraint on other nodes, it waits for something else.
  met_elsewhere: waiting is empty and nomad.clients.constraints_met | select('containing', 'attr.consul.version') | any
  least: pasted if pasted is present else held.least_version
  # A node with no version at all has not found Consul, which is another fault.
  old_clients: >-
    (nomad.clients.ready if pasted is present else held.clients) | selectattr('consul_version', 'lt', least)
  by_constraint: "'config-entry-rejected' not in paste.symptoms and old_clients | any and not met_elsewhere"
  kind: paste.key | lower
  kind_since: >-
    '1.9' if kind == 'service-intentions' else '1.10' if kind == 'mesh'
    else '1.15' if kind in ['api-gateway', 'http-route', 'tcp-route', 'inline-certificate']
    else '1.16' if kind in ['jwt-provider', 'sameness-group']
    else '1.19' if kind == 'file-system-certificate'
  by_kind: kind_since is present and consul.version < kind_since | version
  needed_version: kind_since if kind_since is present else least

applies_when: mesh.has_cluster and ('config-entry-rejected' not in paste.symptoms or kind_since is present)
confirmed_when: by_kind or (by_constraint and (held is absent or held.alone))
likely_when: by_constraint
unchecked_when:
  - when: kind_since is present
    reason: the agent that meshbot talks to knows that kind, so an older server, agent or consul command refused it
linked_when: by_kind or pasted is present

headline: >-
  {% if by_kind %}a {{ kind }} entry{% else %}a job{% endif %} needs Consul {{ needed_version }} or later
finding: >-
  {% if by_kind %}Config entries of kind {{ kind }} came with Consul {{ kind_since }}, and this is {{ consul.version }}.
  {% else %}{% if pasted is absent %}Job "{{ held.job.id }}"{% else %}The job{% endif %} needs Consul {{ least }} or later, but the agent on
  {{ old_clients | map(attribute='node.name') | join }} is {{ old_clients | map(attribute='consul_version') | unique | join }}.{% endif %}
ruled_out: >-
  {% if met_elsewhere %}Other nodes have a Consul that is new enough.{% elif pasted is present %}No ready node has a Consul older than {{ pasted }}.{% else %}No job waits for a newer Consul.{% endif %}
evidence:
  - from: consul
    when: by_kind
    shows: Version = {{ consul.version }}
  - from: old_clients | first
    when: by_constraint
    shows: "{{ (old_clients | first).node.name }}: consul.version = {{ (old_clients | first).consul_version }}"
  - from: held
    when: by_constraint
    shows: "blocked: {{ held.placement.summary }}"

fix:
  - manual: Upgrade Consul to {{ needed_version }} or later, the servers first and one at a time, then the client agents.
  - when: kind_since is absent
    manual: Restart each Nomad client after its Consul agent, so that it reads the new version.
  - when: kind_since is absent
    alternative: true
    manual: if the job sets that constraint itself, lower it. Nomad adds one for 1.11.2 when an ingress gateway sets TLS versions or ciphers.
risk: An upgrade moves the range of supported Envoy versions, and from 1.14 gRPC over TLS has a port of its own.
verify: consul members
by_hand:
  - "consul members  # the Build column"
references:
  - https://github.com/hashicorp/nomad/blob/main/nomad/job_endpoint_hook_connect.go

tests:
  - name: a gateway waits for a version that no node has
    given:
      nodes: &old
        node-1: {Attributes: {consul.version: 1.10.4}}
        node-2: {Attributes: {consul.version: 1.10.4}}
      jobs: &cart {cart: {placed: false}}
      replies: &blocked
        nomad /v1/job/cart/evaluations:
          - Status: blocked
            FailedTGAllocs: {cart: {ConstraintFiltered: {"${attr.consul.version} semver >= 1.11.2": 2}}}
    expect: confirmed
    says: ['Job "cart" needs Consul 1.11.2', "node-1, node-2 is 1.10.4"]
  - name: the pasted constraint
    given: {nodes: *old}
    paste: &constraint '* Constraint "${attr.consul.version} semver >= 1.11.2": 2 nodes excluded by filter'
    expect: confirmed
  - name: the node that is new enough lacks memory
    given:
      nodes: {node-1: {Attributes: {consul.version: 1.10.4}}}
      jobs: *cart
      replies:
        nomad /v1/job/cart/evaluations: [{Status: blocked, FailedTGAllocs: {cart: {ConstraintFiltered: {"${attr.consul.version} semver >= 1.11.2": 1}, DimensionExhausted: {memory: 1}}}}]
    paste: *constraint
    expect: ruled_out
  - name: a kind of entry that came later
    given:
      merge: {consul /v1/agent/self: {Config: {Version: 1.14.4}}}
    paste: "Failed to decode config entry input: invalid config entry kind: http-route"
    expect: confirmed
    says: ["came with Consul 1.15"]
  - name: the nodes have found no Consul at all
    given:
      nodes:
        node-1: {Attributes: {consul.version: null}}
        node-2: {Attributes: {consul.version: null}}
      jobs: *cart
      replies: *blocked
    expect: ruled_out
  - name: a misspelled kind
    paste: "Failed to decode config entry input: invalid config entry kind: service-default"
    expect: nothing
  - name: the nodes cannot be read
    given:
      replies: {nomad /v1/nodes: {status: 403}}
    paste: *constraint
    expect: unchecked
