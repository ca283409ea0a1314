schema: 1
title: The proxy's certificate is overdue for renewal
for_each: instance
priority: 75
explains: [connect-ca-failure]
effect_of:
  - {at: cluster, causes: [ca-root-expired, connect-not-enabled, no-leader]}
  - {at: node, causes: [consul-agent-down]}
  - {at: same, causes: [envoy-disconnected, proxy-never-configured, workload-token-deleted]}
breaks_when: false

let:
  envoy: instance.envoy
  held: envoy.certificates
  # Consul renews a leaf between 60 and 90 percent of its life.
  leaf: held.leaves | rejectattr('expired') | selectattr('percent_used', 'gt', 90) | first

screen: mesh.envoy.singles_out(listed.name)
applies_when: mesh.envoy.beyond_log and instance.envoy is present and held is present
confirmed_when: leaf is present and not held.from_dump
likely_when: leaf is present

headline: its proxy's certificate is overdue for renewal
finding: >-
  Envoy's certificate expires at {{ leaf.expires }}. Consul renews one by 90% of its life, and this one has used
  {{ leaf.percent_used }}%. It still works, but all of this proxy's mesh connections will fail then.
ruled_out: No certificate of Envoy's is close to expiry.
evidence:
  - from: leaf
    shows: "{{ leaf.uri }} expires {{ leaf.expires }}"

fix:
  - manual: >-
      Check that the proxy is connected to Consul, and look in the log of its node's Consul agent for why the CA does not
      sign. Compare the node's clock with the servers'.
  - say: "Once Consul can sign, a new allocation gets a new certificate:"
    replace_allocation: instance.allocation
risk: Replaces the allocation. While the CA cannot sign, the new one gets no certificate at all.
verify: meshbot check {{ envoy.service_name }}
by_hand:
  - >-
    curl -s 127.0.0.2:{{ envoy.admin_port }}/certs  # in the allocation's network
references:
  - https://github.com/hashicorp/consul/blob/main/troubleshoot/proxy/certs.go

tests:
  - name: one hour of 72 is left
    given:
      replies:
        envoy api /certs:
          certificates:
            - cert_chain:
                - {subject_alt_names: [{uri: "spiffe://td.consul/ns/default/dc/dc1/svc/api"}], valid_from: "time:now-255600", expiration_time: "time:now+3600"}
    expect: confirmed
    says: ["98%"]
  - name: under a day is left, which is normal
    given:
      replies:
        envoy api /certs:
          certificates:
            - cert_chain:
                - {subject_alt_names: [{uri: "spiffe://td.consul/ns/default/dc/dc1/svc/api"}], valid_from: "time:now-200000", expiration_time: "time:now+59200"}
    expect: ruled_out
  - name: the certificates cannot be read
    given: {replies: {envoy api /certs: {status: 403}}}
    expect: unchecked
