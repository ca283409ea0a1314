schema: 1
title: No node has the Consul that this job needs
explanation: >-
  Nomad adds constraints on Consul's version and gRPC port to groups that use Consul or Connect, and no client met
  them. A client has these attributes only if it can read its local Consul agent, and consul.grpc is -1 while that
  agent's gRPC port is off. When Nomad talks HTTPS to Consul, the port that counts is grpc_tls.
depth: 65
wins_over: [placement-failed]
rules:
  - pattern: '\battr\.consul\.'
    near: ['filter|excluded|unplaced|failed to place']
  - pattern: '\$\{attr\.consul\.[\w.-]+\} (semver|>|=|version|is_set)'
    asked_only: true
  - pattern: '^\W*attr\.consul\.\w+\W*$'
    asked_only: true
captures:
  - '(?P<constraint>\$\{attr\.consul\.[\w.-]+\}(?: (?:semver|version))?(?: [<>=!]+)?(?: -?\d[\w.-]*)?)'
  - 'task group "(?P<group>[^"]+)"'
phrases:
  - "Constraint attr.consul.version nodes excluded by filter"
  - "Constraint attr.consul.grpc nodes excluded by filter"
by_hand:
  - "See what a client found: nomad node status -verbose <node> | grep consul"
references:
  - https://github.com/hashicorp/nomad/issues/12111
tests:
  matches:
    - text: 'Task Group "shop" (failed to place 1 allocation): * Constraint "${attr.consul.grpc} > 0": 3 nodes excluded by filter'
      values: {group: shop, constraint: "${attr.consul.grpc} > 0"}
  ignores:
    - 'Constraint "${attr.vault.version} semver >= 0.6.1": 3 nodes excluded by filter'
    - 'attribute = "${attr.consul.version}"'
