schema: 1
title: No node takes the job's allocation
for_each: service
hop: app
priority: 18
explains:
  - symptom: no-healthy-upstream
    when: waiting.running == 0
  - symptom: constraint-consul
    when: waiting.reasons | select('containing', 'attr.consul.') | any
  - symptom: port-collision
    when: waiting.reasons | select('containing', 'port collision') | any
  - symptom: cni-plugins-missing
    when: waiting.reasons | select('matching', 'plugins.cni|missing network') | any
  - symptom: transparent-proxy-prereq
    when: waiting.reasons | select('containing', 'consul-cni') | any

let:
  waiting: service.declarations | map(attribute='group.placement') | first
  group: waiting.group
  last: waiting.furthest
  # A taken port, and what the mesh needs of a node, have causes of their own when nothing else is in the way.
  port_taken: last | any and last | reject('matching', 'port collision [\\w-]+=\\d+') is empty
  mesh_needs: >-
    waiting.obstacles | select('matching', 'attr\\.(consul\\.(version\\} \\w+ >=|grpc)|plugins\\.cni\\.version\\.(bridge|firewall|host-local|loopback|portmap|consul-cni))|^missing network$')
  only_mesh: last | select('in', mesh_needs) | any and waiting.obstacles | reject('in', mesh_needs) is empty
  held: nomad.clients.held_back | selectattr('job.id', 'eq', group.job.id) | selectattr('constraint', 'in', last)
  # Only what another cause reports on the scheduler's word alone, so that a job that waits is always a fault.
  handed_on: >-
    only_mesh and (last | select('matching', 'consul\\.version\\} (semver|version) >= 1\\.[78]\\.|^missing network$') | any
    or (last | select('matching', 'cni\\.version\\.(bridge|firewall|host-local|loopback|portmap)') | any and group.network.mode == 'bridge')
    or (last | select('containing', 'consul-cni') | any and group.has_transparent_proxy)
    or (last | select('containing', 'attr.consul.grpc') | any and held | selectattr('alone') | any))
  no_volume: "'missing compatible host volumes' in last"
  no_room: waiting.exhausted | any

screen: listed.declared is present
applies_when: service.declarations | selectattr('group.job.stored') | any and not (port_taken or handed_on)
confirmed_when: waiting is present

finding: >-
  {% if waiting.node_name is present %}System group "{{ group.name }}" is missing from
  {% if waiting.nodes_missed == 1 %}one node,{% else %}{{ waiting.nodes_missed }} nodes, such as{% endif %} {{ waiting.node_name }}{% if waiting.running > 0 %},
  and runs on {{ waiting.running }} more{% endif %}:
  {% elif waiting.running > 0 %}Group "{{ group.name }}" runs, but its next allocation cannot be placed:
  {% else %}Group "{{ group.name }}" cannot be placed:{% endif %} {{ waiting.summary }}.
  {% if no_volume %}The nodes that got furthest are missing a host volume{% if group.host_volumes | any %}; it asks
  for {{ group.host_volumes | join }}{% endif %}.{% endif %}
ruled_out: No allocation of it waits for a node.
evidence:
  - from: waiting
    shows: the scheduler tried {{ waiting.nodes_tried }} {{ 'node' if waiting.nodes_tried == 1 else 'nodes' }}

fix:
  - when: no_room is not known
    manual: Free or add what the job's status lists under Placement Failure.
  - only_if: no_room
    manual: >-
      Make room on {{ waiting.node_name | default('a node, or add one') }}, or have the job ask for less.
      The nodes are short of {{ last | join }}.
  - only_if: no_volume
    manual: >-
      Add the host volume to a node that the job may use, or correct source in the group's volume block. A read-only
      volume does not serve a job that writes to it.
  - only_if: "'missing drivers' in last"
    manual: Start or repair the tasks' driver on the nodes. A proxy runs under Docker unless sidecar_task names another driver.
  - only_if: last | select('matching', '^distinct_') | any
    manual: Add a node that differs from those in use, or lower the group's count. A canary needs such a node too.
  - only_if: not no_room and last | reject('matching', '^distinct_|^missing (drivers|compatible host)') | any
    manual: >-
      Give a node what the job asks for, or correct the job:
      {{ last | reject('matching', '^distinct_|^missing (drivers|compatible host)') | join }}.
  - only_if: only_mesh
    say: "If a node has that by now, have the scheduler try again:"
    command: nomad job eval -namespace {{ group.job.namespace }} {{ group.job.id }}
  - only_if: waiting.quotas | any
    manual: Raise the namespace's quota, or stop another of its jobs.
  - only_if: waiting.nodes_tried == 0
    manual: Check the job's datacenters and node_pool, and that their nodes are ready and eligible.
risk: A changed job may replace the group's running allocations. Nomad places it by itself as soon as a node fits.
verify: meshbot check {{ service.name }}
by_hand:
  - "nomad job status -namespace {{ group.job.namespace }} {{ group.job.id }}  # Placement Failure"
references:
  - https://github.com/hashicorp/nomad/blob/main/scheduler/feasible/stack.go

tests:
  - name: no node has its volume, and one is outside the mesh on purpose
    given:
      jobs: {api: {placed: false, group: {"volume[data]": {type: host, source: api-data}}}}
      replies:
        nomad /v1/job/api/evaluations: [{Status: blocked, FailedTGAllocs: {api: {ConstraintFiltered: {"${attr.consul.grpc} > 0": 1, missing compatible host volumes: 2}}}}]
    expect: confirmed
    target: api
    says: ['2 of 3 nodes are excluded by "missing compatible host volumes"; 1 of 3', "it asks for api-data", "Add the host volume"]
  - name: the nodes on which its port is free lack memory
    given:
      jobs: {edge: {group: {count: 2}, waiting: 1}}
      replies:
        nomad /v1/job/edge/evaluations: [{Status: blocked, FailedTGAllocs: {edge: {DimensionExhausted: {memory: 4, "network: reserved port collision inbound=8000": 1}}}}]
    paste: 'Dimension "network: reserved port collision inbound=8000" exhausted on 1 nodes'
    expect: confirmed
    says: ["its next allocation", "4 of 5 nodes lack memory; 1 of 5", "The nodes are short of memory."]
  - name: a system job finds no room on one node
    given:
      jobs: {edge: {raw: {Type: system}, group: {count: 2}, waiting: 1}}
      nodes: {node-2: {ID: n2}}
      replies:
        nomad /v1/job/edge/evaluations: [{Status: blocked, NodeID: n2, FailedTGAllocs: {edge: {DimensionExhausted: {cpu: 1}}}}]
    expect: confirmed
    says: ["missing from one node, node-2, and runs on 1 more", "Make room on node-2"]
  - name: it finds no room on three
    given:
      jobs: {edge: {raw: {Type: system}, group: {count: 2}, waiting: 1}}
      nodes: {node-2: {ID: n2}}
      replies:
        nomad /v1/job/edge/evaluations:
          - {Status: blocked, NodeID: n2, PreviousEval: a, FailedTGAllocs: {edge: {DimensionExhausted: {cpu: 1}}}}
          - {ID: a, Status: complete, FailedTGAllocs: {edge: {DimensionExhausted: {cpu: 1}, CoalescedFailures: 2}}}
    expect: confirmed
    says: ["missing from 3 nodes, such as node-2"]
  - name: no node meets the job's own constraint
    given:
      jobs: {api: {placed: false, raw: {Constraints: [{LTarget: "${node.class}", Operand: "=", RTarget: wbe}]}}}
      replies:
        nomad /v1/job/api/evaluations: [{Status: blocked, FailedTGAllocs: {api: {ConstraintFiltered: {"${node.class} = wbe": 1, computed class ineligible: 4}}}}]
    expect: confirmed
    says: ["4 of 5 nodes are like one that was already excluded", "correct the job: ${node.class} = wbe."]
  - name: its datacenter has no node
    given:
      jobs: &unplaced {api: {placed: false}}
      replies:
        nomad /v1/job/api/evaluations: [{Status: blocked, FailedTGAllocs: {api: {NodesEvaluated: 0, NodesAvailable: {dc9: 0}}}}]
    expect: confirmed
    says: ["no node of its datacenters", node_pool]
  - name: its quota is used up
    given:
      jobs: *unplaced
      replies:
        nomad /v1/job/api/evaluations: [{Status: blocked, FailedTGAllocs: {api: {NodesEvaluated: 2, QuotaExhausted: ["memory exhausted (2048 needed > 1000 limit)"]}}}]
    expect: confirmed
    says: ["its quota is used up", "Raise the namespace's quota"]
  - name: only the gRPC port is in the way, which is another cause
    given:
      jobs: *unplaced
      replies:
        nomad /v1/job/api/evaluations: [{Status: blocked, FailedTGAllocs: {api: {ConstraintFiltered: {"${attr.consul.grpc} > 0": 2}}}}]
    target: api
    expect: nothing
  - name: it waits for a version of Consul that the nodes have by now
    given:
      jobs: *unplaced
      replies:
        nomad /v1/job/api/evaluations: [{Status: blocked, FailedTGAllocs: {api: {ConstraintFiltered: {"${attr.consul.version} semver >= 1.10.0": 2}}}}]
    expect: confirmed
  - name: it asks for consul-cni itself, with no transparent proxy
    given:
      jobs: *unplaced
      replies:
        nomad /v1/job/api/evaluations: [{Status: blocked, FailedTGAllocs: {api: {ConstraintFiltered: {"${attr.plugins.cni.version.consul-cni} semver >= 1.4.2": 2}}}}]
    expect: confirmed
  - name: it waits for the bridge plugin, which is another cause
    given:
      jobs: *unplaced
      replies:
        nomad /v1/job/api/evaluations: [{Status: blocked, FailedTGAllocs: {api: {ConstraintFiltered: {"${attr.plugins.cni.version.bridge} semver >= 0.4.0": 2}}}}]
    target: api
    expect: nothing
  - name: an old evaluation failed, and nothing waits now
    given:
      replies:
        nomad /v1/job/api/evaluations: [{Status: complete, FailedTGAllocs: {api: {DimensionExhausted: {memory: 2}}}}]
    expect: ruled_out
  - name: the evaluations cannot be read
    given:
      replies: {nomad /v1/job/api/evaluations: {status: 403}}
    target: api
    expect: unchecked
