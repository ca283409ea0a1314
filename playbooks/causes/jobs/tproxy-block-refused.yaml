schema: 1
title: The job breaks one of Nomad's rules for transparent proxy
for_each: cluster
priority: 12
explains:
  - symptom: transparent-proxy-prereq
    when: paste.line is matching('(?i)transparent proxy (requires|cannot|port|block|excluded)')
breaks_when: false

let:
  said: paste.line | lower if paste.symptoms | any else ''
  crowded: "'transparent proxy requires there is only one connect block' in said"
  dns_clash: "'transparent proxy cannot be used with network.dns' in said"
  bad_port: said is matching('transparent proxy port .* must be numeric')
  bad_cidr: "'transparent proxy excluded outbound cidr' in said"
  bad_uid: said is matching('transparent proxy block has invalid (exclude)?uid')
  broken: crowded or dns_clash or bad_port or bad_cidr or bad_uid

applies_when: broken
confirmed_when: broken
linked_when: broken

headline: Nomad refused the job's transparent_proxy block
finding: >-
  Nomad refused the job.
  {% if crowded %}A group with transparent_proxy may have only one connect block.{% endif %}
  {% if dns_clash %}transparent_proxy sets the group's DNS, so network.dns needs no_dns = true.{% endif %}
  {% if bad_port %}An entry of exclude_inbound_ports is neither a number nor the label of one of the group's static ports.{% endif %}
  {% if bad_cidr %}An entry of exclude_outbound_cidrs is not a network prefix.{% endif %}
  {% if bad_uid %}uid and exclude_uids take numbers, not user names.{% endif %}
ruled_out: The error names none of transparent proxy's rules.
evidence:
  - from: paste
    shows: "{{ paste.line | truncate(200) }}"

fix:
  - when: maybe(crowded)
    manual: Keep one service with a connect block in the group, and move the others into groups of their own.
  - when: maybe(dns_clash)
    manual: Remove network.dns; or set no_dns = true in transparent_proxy, and have those servers forward .consul.
  - only_if: bad_port
    manual: In exclude_inbound_ports, write the number that the app listens on. Only a static port can be named by its label.
  - only_if: bad_cidr
    manual: Give each entry of exclude_outbound_cidrs a prefix length, such as "192.0.2.7/32".
  - only_if: bad_uid
    manual: Write each UID as a number from 0 to 65535, such as "101".
risk: None until the job is submitted; Nomad refuses it as it is.
verify: "nomad job validate <file>  # accepts the job"
by_hand:
  - nomad job validate <file>
references:
  - https://github.com/hashicorp/nomad/blob/main/nomad/job_endpoint_hook_connect.go
  - https://github.com/hashicorp/nomad/blob/main/nomad/structs/connect.go

tests:
  - name: two connect blocks
    paste: Consul Connect transparent proxy requires there is only one connect block
    expect: confirmed
    says: [groups of their own]
  - name: the group sets its own DNS
    paste: Consul Connect transparent proxy cannot be used with network.dns unless no_dns=true
    expect: confirmed
    says: [Remove network.dns]
  - name: an unknown port label
    paste: Consul Connect transparent proxy port "metrics" must be numeric or one of network.port labels
    expect: confirmed
    says: [exclude_inbound_ports]
  - name: an address with no prefix length
    paste: "could not parse transparent proxy excluded outbound CIDR as network prefix: no '/'"
    expect: confirmed
    says: [/32]
  - name: a user's name for a UID
    paste: 'transparent proxy block has invalid UID field: invalid user ID "envoy": invalid syntax'
    expect: confirmed
    says: [not user names]
  - name: the job was accepted, and waits for a node
    paste: 'Constraint "${attr.plugins.cni.version.consul-cni} semver >= 1.4.2": 3 nodes excluded by filter'
    expect: nothing
