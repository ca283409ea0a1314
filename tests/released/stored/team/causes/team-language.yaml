schema: 1
title: The cluster is described with every filter and test
for_each: cluster
let:
  names: nomad.nodes | map(attribute='name') | sort
  numbers: "[3, 1, 2] + [2]"
  missing: consul.entry('service-router', 'api')
confirmed_when: >-
  names is present and missing is absent and missing is none and names is not empty and names is containing('node-1')
  and 2 is eq(2) and 2 is ne(3) and 2 is lt(3) and 2 is le(2) and 2 is gt(1) and 2 is ge(2) and 2 is in(numbers)
  and consul.datacenter is matching('(?i)^DC') and '1.10' | version > '1.9' and 4 not in numbers
  and (2 * 3 - 1) // 2 <= 2 and (false or numbers | all)
finding: >-
  Nomad {{ nomad.version }} and Consul {{ consul.version }} in {{ consul.datacenter | upper }}, on {{ names | join('+') }}.
evidence:
  - from: consul.local_agent
    shows: >-
      {{ numbers | unique | sort(reverse=true) | list }}; {{ numbers | min }} to {{ numbers | max }};
      {{ numbers | select('gt', 1) | reject('eq', 3) | length }}; {{ [numbers, [9]] | flatten }};
      {{ nomad.nodes | rejectattr('name', 'eq', 'node-1') | sort(attribute='name') | map(attribute='name') | first }};
      {{ '7' | int + 1 }}; {{ 7 | string | json }}; {{ 'A b' | lower | quote }}; {{ 'abcdef' | truncate(4) }};
      {{ 'a-b' | replace('-', '_') }}; {{ 'v=12' | extract('=([0-9]+)') }}; {{ missing.name | default('no router') }};
      {{ 'known' if consul.version is known else 'unknown' }};
      {% if consul.acl.default_allow %}allow{% elif consul.acl.enabled %}deny{% else %}open{% endif %}
  - from: consul.local_agent
    shows: >-
      gRPC {{ consul.local_agent.grpc_port }}; leaders {{ consul.quorum.leader }} and {{ nomad.quorum.leader }};
      {{ consul.ca.root_name }}; {{ consul.acl.auth_methods }}; {{ mesh.federation.datacenters }};
      {{ nomad.get('/v1/job/web?namespace=default').Type }}; {{ mesh.service('web').routing.defaults.protocol }}
tests:
  - {name: the healthy mesh, expect: confirmed, says: ["in DC1, on node-1+node-2", "3, 2, 1; 1 to 3"]}
