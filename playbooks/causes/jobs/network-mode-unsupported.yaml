schema: 1
title: Connect does not accept the group's network
for_each: group
priority: 10
explains: [connect-network-mode]
breaks_when: false

let:
  # With no job file, the group is only what the error shows of it.
  refused: group.job.refused
  gateway_only: "'gateway' in paste.proxy_kind | lower if refused else group.has_gateway and not group.has_sidecar"
  mode: group.network.mode
  is_cni: group.network.cni_name is present
  miscounted: group.networks | length != 1
  accepts_cni: nomad.version >= '1.11.0'
  never_accepted: not is_cni and mode != 'bridge' and not (gateway_only and mode == 'host')
  accepted_now: refused and not miscounted and is_cni and accepts_cni
  bindings: mesh.service(group.name).bindings_in(group)
  own_network: bindings.tasks_with_own_network | first if not refused
  on_the_host: not refused and not group.network.isolated
  # A sidecar leads to its own service, but not to a check that dials the host.
  cut_off: >-
    bindings.unmapped_services | selectattr('sidecar', 'absent') | any
    or bindings.unmapped_services | map(attribute='checks') | flatten | rejectattr('exposed') | rejectattr('type', 'eq', 'script') | any
  # In bridge mode nothing would reach those or such a gateway, and Nomad would refuse such a port.
  needs_ports: >-
    not refused and (group.has_gateway and group.network.ports is empty or group.network.ports | selectattr('shared') | any
    or on_the_host and cut_off)
  needs_address: on_the_host and bindings.uses_host_address
  in_words: own_network is present or needs_ports or needs_address
  # In bridge mode their sidecars would dial the host's port.
  unpinned: >-
    group.services | selectattr('sidecar', 'present') | selectattr('sidecar.local_port', 'absent') | selectattr('port.remapped')
    if on_the_host
  maybe_cni: maybe(is_cni)

screen: listed.declared is present
applies_when: refused or group.has_sidecar or group.has_gateway
confirmed_when: >-
  miscounted or never_accepted or (is_cni and not accepts_cni)
  or (refused and paste.mode is absent and nomad.version is present)
likely_when: accepted_now

headline: >-
  Connect does not accept its network{% if surely(not miscounted and mode is present) %} mode, {{ mode }}{% endif %}
finding: >-
  {% if miscounted %}Connect needs exactly one network block, and the group has {{ group.networks | length }}.
  {% elif surely(accepted_now) %}Nomad refused "{{ mode }}", but these servers run {{ nomad.version }}, which accepts it: the error came from an
  older server or another cluster.
  {% else %}{% if mode is present %}The group's network mode is "{{ mode }}". {% endif %}For a {{ 'gateway' if gateway_only else 'sidecar' }},
  Nomad{% if nomad.version is present %} {{ nomad.version }}{% endif %} accepts
  {% if surely(accepts_cni) %}{{ 'bridge, host and cni/*' if gateway_only else 'bridge and cni/*' }}.{% if refused and paste.mode is absent %} Only servers before 1.11.0 word the error this way, so it came from an older server or another cluster.{% endif %}
  {% else %}only {{ 'bridge and host' if gateway_only else 'bridge' }}{% if maybe_cni or accepts_cni is not known %}; cni/* is accepted from 1.11.0, at your own risk{% endif %}.{% endif %}
  {% endif %}
ruled_out: Connect accepts its network mode, "{{ mode }}".
evidence:
  - from: group.network if group.network is present else group
    shows: "{{ 'network mode = ' ~ mode if group.network is present else 'no network block' }}"
  - from: nomad.oldest_server
    shows: the oldest server runs {{ nomad.version }}

fix:
  - only_if: accepted_now
    manual: Submit the job again, and check that NOMAD_ADDR names this cluster.
  - only_if: group.networks | length > 1
    manual: Merge the group's network blocks into one, in bridge mode.
  - when: >-
      not surely(accepted_now) and maybe(group.networks | length < 2)
      and not surely(in_words)
    edit_job: {in: group, set: network.mode, to: bridge}
  - for: unpinned
    only_if: item is present
    when: not miscounted and not in_words
    edit_job: {in: item, set: connect.sidecar_service.proxy.local_service_port, to: "{{ item.port.to }}"}
  - only_if: in_words
    manual: >-
      Set mode = "bridge" in the group's network.{% if needs_ports %} Give it a port block, without ignore_collision, for
      each port that is reached from outside.{% endif %}{% if own_network is present %} Have task "{{ own_network.name }}" use
      that network, with no network_mode or resources.network of its own.{% endif %}{% if needs_address %} A task names the
      host's address or loopback. In bridge mode it cannot listen on the host's address or reach the host's loopback, so change that too.{% endif %}
  - when: gateway_only is not known or (gateway_only and not miscounted)
    alternative: true
    manual: a gateway, unlike a sidecar, may use mode = "host"; its listeners then bind on the node itself.
  - when: maybe_cni and not miscounted
    nomad: "<1.11"
    alternative: true
    manual: to keep a cni/* network, upgrade every Nomad server and client to 1.11.0 or later. It is at your own risk there.
  - when: (not maybe_cni or mode is not known) and not miscounted
    nomad: ">=1.11"
    alternative: true
    manual: use a cni/* network, which is accepted from 1.11.0, at your own risk.
  - when: not gateway_only and not miscounted
    manual: >-
      On cni/*, expect the next failure: Consul's "Connect Sidecar Listening" check dials the host's address, so the
      network must forward that port (the portmap plugin). disable_default_tcp_check only hides that.
risk: Replaces the group's allocations. Bridge mode needs the CNI plugins on the node.
verify: "nomad job validate <file>  # accepts the job"
by_hand:
  - "nomad server members  # the Build column"
references:
  - https://github.com/hashicorp/nomad/issues/8953
  - https://github.com/hashicorp/nomad/pull/26449

tests:
  - name: an old server refuses a gateway
    given: &old
      merge:
        nomad /v1/agent/members:
          Members: [{Name: a.global, Status: alive, Tags: {build: 1.11.3}}, {Name: b.global, Status: alive, Tags: {build: 1.7.7}}]
    paste: Consul Connect Gateway service requires Task Group with network mode of type "bridge" or "host"
    expect: confirmed
    says: ["Nomad 1.7.7 accepts only bridge and host", "upgrade every Nomad server", 'mode = "bridge"']
  - name: an old server refuses a sidecar on a CNI network
    given: *old
    paste: &cni Consul Connect sidecar requires bridge network, found "cni/weave" in group "api"
    expect: confirmed
    says: ["accepts only bridge; cni/* is accepted from 1.11.0", "disable_default_tcp_check only hides"]
  - name: a new server refuses host mode
    paste: >-
      connect sidecar: invalid network mode for Consul Connect: group "api" uses network mode "host"; must be "bridge" or "cni/*"
    expect: confirmed
    says: ["Nomad 1.11.3 accepts bridge and cni/*"]
  - name: the servers have been upgraded since
    paste: *cni
    expect: likely
    says: ["which accepts it", "Submit the job again"]
  - name: no network block
    paste: Consul Connect sidecars require exactly 1 network, found 0 in group "api"
    expect: confirmed
    says: ["the group has 0"]
  - name: a CNI network on a new server
    given:
      jobs: {api: {group: {network.mode: cni/weave}}}
    expect: ruled_out
