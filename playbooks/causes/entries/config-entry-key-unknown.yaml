schema: 1
title: The config entry has a key or kind that this Consul does not know
for_each: cluster
priority: 20
explains: [config-entry-rejected]
breaks_when: false

let:
  is_kind: paste.line is matching('(?i)invalid\\s+config\\s+entry\\s+kind')
  kind: paste.line | extract('(?i)\\b((?:service-(?:defaults|router|splitter|resolver|intentions))|proxy-defaults|(?:ingress|terminating|api)-gateway|(?:http|tcp)-route|jwt-provider|exported-services|sameness-group|(?:inline|file-system)-certificate)\\b') | lower
  written: consul.entry_word(paste.key if is_kind or kind is absent else kind ~ '/' ~ paste.key)
  term: written.as_kind if is_kind else written.as_key
  what: "'kind' if is_kind else 'key'"
  too_new: term.since > consul.version
  misplaced: not is_kind and written.other_kind is present
  # proxy-defaults has its protocol in a free-form block, which the table of keys does not cover.
  in_config: paste.key | lower == 'protocol' and kind | default('proxy-defaults') == 'proxy-defaults'
  wrong_block: not is_kind and not in_config and written.other_block is present
  enterprise: paste.line is matching('(?i)enterprise\\s+feature')
  settled: in_config or misplaced or wrong_block or enterprise
  from_nomad: paste.line is matching('(?i)submitting job|job.register')

# The refusal is the evidence: Consul names the word, and stores nothing.
applies_when: paste.key is present
confirmed_when: paste.key is present
linked_when: paste.key is present

headline: Consul does not know the {{ what }} {{ paste.key }}
finding: >-
  Consul refused the {{ what }} "{{ paste.key }}".
  {% if enterprise %}Only Consul Enterprise has it.
  {% elif in_config %}A service-defaults entry has that key; a proxy-defaults entry has it inside Config.
  {% elif wrong_block %}That block has no such key; it belongs at {{ written.other_block }}.
  {% elif misplaced %}A {{ kind }} entry has no such key; it belongs in a {{ written.other_kind }} entry.
  {% elif term is absent %}meshbot knows no {{ what }} like it.
  {% elif not term.exact %}The nearest valid {{ what }} is "{{ term.name }}".
  {% elif not is_kind and written.other_spelling is present %}Some kinds of entry have it, but it is {{ written.other_spelling }}.
  {% else %}It is spelt correctly.{% endif %}
  {% if term is present and not settled and (is_kind or not term.exact or written.other_spelling is absent) %}{% if term.since is absent %}That {{ what }} is not in every release{% if consul.version is present %}, and this Consul is {{ consul.version }}{% endif %}.
  {% elif consul.version is not known %}Consul has it from {{ term.since }} on.
  {% elif too_new %}It needs Consul {{ term.since }}, and this one is {{ consul.version }}.
  {% else %}This Consul, {{ consul.version }}, has it{% if term.exact %}, so {% if not is_kind %}it is in the wrong block, or {% endif %}an older program read the entry{% endif %}.{% endif %}{% endif %}
evidence:
  - from: paste
    shows: invalid {{ what }} "{{ paste.key }}"
  - from: consul
    shows: Version = {{ consul.version }}

fix:
  - when: enterprise
    manual: Remove "{{ written.word }}", or use Consul Enterprise.
  - when: in_config
    manual: "In a proxy-defaults entry, write it like this. Any other kind takes its protocol from one of those two."
    code: "Config {\n  protocol = \"<protocol>\"\n}"
  - when: wrong_block and not enterprise
    manual: Move "{{ written.word }}" to {{ written.other_block }}.
  - when: not is_kind and term.exact and written.other_spelling is present
    manual: Write {{ written.other_spelling }}.
  - when: misplaced and not enterprise
    manual: Move "{{ written.word }}" to a {{ written.other_kind }} entry.
  - when: term is present and not term.exact and not settled
    manual: If "{{ term.name }}" was meant, write that in place of "{{ written.word }}".
  - when: term is absent and not settled
    manual: Remove "{{ written.word }}", or check its spelling in the reference for your version of Consul.
  - when: from_nomad
    manual: >-
      Nomad built this entry from the job's gateway block, and may send keys that the job never set. Upgrade Consul, or
      write the entry to Consul yourself and run the gateway without that block's settings.
  - when: term is present and not settled and surely(too_new)
    manual: Upgrade Consul's servers, then its agents, to {{ term.since }} or later, or do without "{{ term.name }}".
  - when: term.exact and not settled and not surely(too_new)
    manual: >-
      Check {% if not is_kind %}which block "{{ term.name }}" belongs in, and {% endif %}the versions of the consul CLI or
      Terraform provider and of the agents. The first of them that does not know the {{ what }} refuses it.
risk: None. Nothing was stored, and any earlier version of the entry still applies.
verify: The entry is accepted.
by_hand:
  - consul version
  - consul members
references:
  - https://github.com/hashicorp/consul/blob/main/api/config_entry.go
  - https://github.com/hashicorp/consul/blob/main/api/config_entry_discoverychain.go

tests:
  - name: a misspelt key
    paste: &misspelt 'Error writing config entry service-defaults/api: Unexpected response code: 400 (Request decoding failed: 1 error occurred: * invalid config key "Protocl")'
    expect: confirmed
    says: ['nearest valid key is "Protocol"', "This Consul, 1.21.2, has it"]
  - name: a nested key in snake case
    paste: 'Failed to decode config entry input: 1 error occurred: * invalid config key "Routes[0].Destination.prefix_rewite"'
    expect: confirmed
    says: ['"PrefixRewrite"']
  - name: a key that several kinds have, and no kind named
    paste: 'Failed to decode config entry input: 1 error occurred: * invalid config key "Listeners[0].Protocl"'
    expect: confirmed
    says: ["This Consul, 1.21.2, has it"]
  - name: a key that is newer than the agent
    given: &old {merge: {consul /v1/agent/self: {Config: {Version: 1.14.11}}}}
    paste: 'Error writing config entry proxy-defaults/global: Unexpected response code: 400 (Request decoding failed: invalid config key "AccessLogs")'
    expect: confirmed
    says: ["needs Consul 1.15.0, and this one is 1.14.11", Upgrade]
  - name: a key of another kind
    paste: 'Error writing config entry service-defaults/api: Unexpected response code: 400 (Request decoding failed: invalid config key "Splits")'
    expect: confirmed
    says: [belongs in a service-splitter entry]
  - name: a kind that the agent has, refused by an older tool
    paste: "Error: failed to decode config entry: invalid config entry kind: file-system-certificate"
    expect: confirmed
    says: [an older program read the entry]
  - name: a misspelt kind
    paste: "Failed to decode config entry input: invalid config entry kind: service-default"
    expect: confirmed
    says: ['nearest valid kind is "service-defaults"']
  - name: the version cannot be read, and the error still stands
    given:
      replies: {consul /v1/agent/self: {status: 403}}
    paste: *misspelt
    expect: confirmed
    says: [Consul has it from 1.8.0 on]
  - name: a refusal that names no key
    paste: "Failed to decode config entry input: Payload does not contain a kind/Kind key at the top level"
    expect: nothing
  - name: snake case for a key that has no such form
    paste: 'Failed to decode config entry input: 1 error occurred: * invalid config key "Defaults.max_connections"'
    expect: confirmed
    says: ['nearest valid key is "MaxConnections"', 'write that in place of "max_connections"']
  - name: snake case that the CLI takes and the HTTP API does not
    paste: 'Unexpected response code: 400 (Request decoding failed: 1 error occurred: * invalid config key "Redirect.sameness_group")'
    expect: confirmed
    says: ['nearest valid key is "SamenessGroup"']
  - name: an API gateway with an ingress gateway's key
    paste: 'Error writing config entry api-gateway/door: Unexpected response code: 400 (Request decoding failed: invalid config key "Listeners[0].TLS.TLSMinVersion")'
    expect: confirmed
    says: ['nearest valid key is "MinVersion"']
  - name: the same, with no kind named
    paste: 'Failed to decode config entry input: 1 error occurred: * invalid config key "Listeners[0].TLS.TLSMinVersion"'
    expect: confirmed
    says: ['Write "MinVersion" in api-gateway entries']
  - name: a key in the wrong block
    paste: 'Failed to decode config entry input: 1 error occurred: * invalid config key "UpstreamConfig.Defaults.MaxConnections"'
    expect: confirmed
    says: [it belongs at UpstreamConfig.Defaults.Limits.MaxConnections]
  - name: a key below a name of the user's
    paste: 'Failed to decode config entry input: 1 error occurred: * invalid config key "Subsets[v1.2].Filtr"'
    expect: confirmed
    says: ['nearest valid key is "Filter"']
  - name: a key of Consul Enterprise
    paste: 'Request decoding failed: 1 error occurred: * invalid config key "Sources[0].Namespace", namespaces are a consul enterprise feature'
    expect: confirmed
    says: [Only Consul Enterprise has it]
  - name: a protocol at the top of proxy-defaults
    paste: 'Failed to decode config entry input: 1 error occurred: * invalid config key "Protocol"'
    expect: confirmed
    says: [a proxy-defaults entry has it inside Config]
