schema: 1
title: Consul cannot read the config entry
explanation: >-
  Consul refused the entry as written, and stored nothing. A key or kind that it does not know is either misspelled or
  newer than the agent. The second also happens when Nomad, Terraform or the consul CLI is newer than the servers and
  sends fields of its own.
submission: true
depth: 61
patterns:
  - 'failed to decode config entry|invalid config entry kind'
  - 'payload does not contain a kind(/Kind)? key'
rules:
  - pattern: 'invalid config key'
    near: ['config.entr|request decod|response code: [45]00|key "']
  - pattern: 'request decoding failed'
    near: ['config.entr|response code: 400']
  - pattern: 'error writing config entry|failed to set ''[^'']*'' config entry|writing config entry to consul|failed to apply configuration entry'
    unless: ['response code: (403|429)|permission denied|ACL not found|dial tcp|x509|tls: |no cluster leader|no path to|connect must be enabled']
captures:
  - 'invalid config key "?(?P<key>[\w.\[\]-]*[\w\]])'
  - 'invalid config entry kind: (?P<key>[\w-]+)'
  - 'config entry "?service-\w+"? ?/ ?"?(?P<service>[\w.-]*\w)'
phrases:
  - Failed to decode config entry
  - invalid config entry kind
  - "Request decoding failed: invalid config key"
by_hand:
  - "Compare the tool's version with the agents': consul version; consul members"
references:
  - https://github.com/hashicorp/consul/issues/10728
tests:
  matches:
    - text: 'Error writing config entry service-defaults/cart: Unexpected response code: 400 (Request decoding failed: 1 error occurred: * invalid config key "Protocl")'
      values: {key: Protocl, service: cart}
  ignores:
    - "Config entry written: service-defaults/cart"
    - "Error writing config entry service-defaults/cart: Unexpected response code: 403 (Permission denied)"
