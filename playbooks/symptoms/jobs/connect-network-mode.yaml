schema: 1
title: Connect does not accept the group's network
explanation: >-
  A group with a sidecar needs exactly one network block, in bridge mode; a gateway may also use host mode. Nomad
  1.11.0 and later accept cni/* networks as well, at your own risk. The job was refused, so nothing changed in the
  cluster.
submission: true
depth: 66
wins_over: [connect-job-invalid, cni-setup-failed, task-start-failed]
patterns:
  - 'connect (?P<proxy_kind>sidecar) requires bridge network'
  - 'connect (?P<proxy_kind>gateway) service requires task group with network mode'
  - 'requires task group with network mode of type'
  - 'connect (?P<proxy_kind>sidecar|gateway)s require exactly 1 network'
  - '(invalid network mode|must have exactly one network) for consul connect'
  - 'connect only supported with exactly 1 network'
  - 'uses network mode "[^"]*"; must be "bridge"'
  - 'task \S+ does not support "(?P<mode>bridge|cni/[^"]*)" networking mode'
rules:
  - pattern: 'must (use|specify one) bridge network for exposing service check'
    sets: {proxy_kind: expose}
  - pattern: 'requires bridge network|requires? exactly (1|one) network'
    asked_only: true
captures:
  - 'connect (?P<proxy_kind>sidecar|gateway|expose check):'
  - '\bgroup "(?P<group>[^"]+)"'
  - '(?:found|uses network mode) "(?P<mode>[^"]+)"'
  - '(?:network,? \(?found|" has) (?P<network_count>\d+)\b'
phrases:
  - Consul Connect sidecar requires bridge network
  - Consul Connect Gateway service requires Task Group with network mode of type "bridge" or "host"
  - invalid network mode for Consul Connect
  - must have exactly one network for Consul Connect
by_hand:
  - "Read the servers' version, which decides what is accepted: nomad server members"
references:
  - https://github.com/hashicorp/nomad/issues/8953
tests:
  matches:
    - text: 'Consul Connect sidecar requires bridge network, found "cni/weave" in group "api"'
      values: {proxy_kind: sidecar, mode: cni/weave, group: api}
    - text: 'Consul Connect Gateway service requires Task Group with network mode of type "bridge" or "host"'
    - text: 'connect gateway: invalid network mode for Consul Connect: group "edge" uses network mode "none"; must be "bridge", "host", or "cni/*"'
      values: {proxy_kind: gateway, mode: none, group: edge}
    - text: 'Consul Connect sidecars require exactly 1 network, found 0 in group "api"'
      values: {proxy_kind: sidecar, network_count: 0, group: api}
    - text: 'connect sidecar: must have exactly one network for Consul Connect: group "api" has 2 networks'
      values: {network_count: 2}
    - text: 'group "api" must use bridge network for exposing service check(s)'
      values: {proxy_kind: expose}
  ignores:
    - 'network { mode = "bridge" }'
    - 'hostname cannot be set on task group using "host" networking mode'
