schema: 1
title: Transparent proxy's requirements are not met
explanation: >-
  A group with transparent_proxy needs a client on Nomad 1.8 or later that has the consul-cni plugin. It may have only
  one connect block, and may set network.dns only together with no_dns. Either no node qualified or the job broke one
  of these rules.
depth: 71
wins_over: [cni-plugins-missing, cni-setup-failed, connect-job-invalid, placement-failed, task-start-failed]
patterns:
  - 'attr\.plugins\.cni\.version\.(?P<plugin>consul-cni)'
  - 'failed to find plugin "(?P<plugin>consul-cni)"'
  - 'consul connect transparent proxy (requires|cannot be used|port "[^"]*" must)'
  - 'transparent proxy block has invalid|could not parse (transparent proxy excluded|default_outbound_port)'
rules:
  - pattern: 'attr\.nomad\.version\} (semver )?>= 1\.8\.0'
  - pattern: 'transparent_proxy'
    near: ['unsupported block type|invalid key|not expected here|extraneous']
  - pattern: 'consul-cni\b.{0,20}(missing|not (found|installed))'
    asked_only: true
captures:
  - '(?P<constraint>\$\{attr\.(?:plugins\.cni\.version\.consul-cni|nomad\.version)\}(?: semver)?(?: [<>=!]+)?(?: \d[\w.-]*)?)'
  - '\bgroup "(?P<group>[^"]+)"'
phrases:
  - Constraint attr.plugins.cni.version.consul-cni nodes excluded by filter
  - Consul Connect transparent proxy requires there is only one connect block
by_hand:
  - "See what a client found: nomad node status -verbose <node> | grep -E 'consul-cni|nomad.version'"
tests:
  matches:
    - text: 'Constraint "${attr.plugins.cni.version.consul-cni} semver >= 1.4.2": 3 nodes excluded by filter'
      values: {plugin: consul-cni}
    - Consul Connect transparent proxy cannot be used with network.dns unless no_dns=true
  ignores:
    - 'Constraint "${attr.nomad.version} semver >= 1.3.0": 3 nodes excluded by filter'
    - "transparent_proxy {}"
