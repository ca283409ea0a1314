schema: 1
title: A key in a config entry's file is misspelt
for_each: service
priority: 15
explains: [config-entry-rejected]
breaks_when: false

let:
  misspelt: service.entry_files | map(attribute='misspelt_keys') | flatten
  key: misspelt | first

screen: listed.service.entry_files | any
# Once Consul has refused the entry, its error names the key: see config-entry-key-unknown.
applies_when: paste.symptoms is empty and service.entry_files | any
likely_when: misspelt | any

headline: the key {{ key.written }} of its entry is misspelt
finding: >-
  An entry of "{{ service.name }}" has the key "{{ key.written }}", which Consul does not know there, so it will refuse the entry.
  The nearest valid key is "{{ key.meant }}".
ruled_out: No key in the entries of "{{ service.name }}" looks misspelt.
evidence:
  - from: key
    shows: key "{{ key.written }}"

fix:
  - for: misspelt
    manual: Write "{{ item.meant }}" in place of "{{ item.written }}".
risk: None.
verify: Consul accepts the file.
by_hand:
  - "consul config write -http-addr <test-agent> <file>  # it stores what it accepts"
references:
  - https://github.com/hashicorp/consul/blob/main/api/config_entry.go

tests:
  - name: a key inside a subset
    files:
      resolver.hcl: |
        Kind = "service-resolver"
        Name = "api"
        Subsets = { filtr = { only_pasing = true } }
    expect: likely
    says: ['Write "OnlyPassing" in place of "OnlyPasing"']
  - name: snake case, free-form keys and a key that may be new
    files:
      defaults.hcl: |
        kind = "service-defaults"
        name = "api"
        mesh_gateway { mode = "local" }
        meta { protocl = "x" }
        some_future_setting = true
    expect: ruled_out
  - name: snake case for a key that has no such form
    files:
      edge.hcl: |
        kind = "ingress-gateway"
        name = "edge"
        defaults { max_connections = 10 }
    expect: likely
    says: ['Write "MaxConnections" in place of "max_connections"']
  - name: an API gateway with an ingress gateway's key
    files:
      door.hcl: |
        Kind = "api-gateway"
        Name = "door"
        Listeners = [{ Name = "in", Port = 443, Protocol = "http", TLS = { TLSMinVersion = "TLSv1_2" } }]
    expect: likely
    says: ['Write "MinVersion" in place of "TLSMinVersion"']
  - name: the same keys where Consul has them, in any case
    files:
      edge.hcl: |
        KIND = "ingress-gateway"
        NAME = "edge"
        tls { tls_min_version = "TLSv1_2" }
        defaults { maxconnections = 10 }
        listeners = [{ port = 80, services = [{ name = "web", max_connections = 10 }] }]
    expect: ruled_out
