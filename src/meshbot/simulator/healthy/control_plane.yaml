# The healthy mesh's servers, CA and workload logins. Written in the documented shapes: it is not a recording.
replies:
  nomad /v1/status/peers: ["192.0.2.1:4647"]
  nomad /v1/agent/self:
    config:
      ACL: {Enabled: true}
      AdvertiseAddrs: {HTTP: "192.0.2.1:4646"}
      Consuls:
        - {Name: default, Addr: "127.0.0.1:8500", ServiceIdentity: {Audience: [consul.io]}}
  consul /v1/status/peers: ["192.0.2.1:8300"]
  consul /v1/agent/members:
    - {Name: server-1, Addr: 192.0.2.1, Status: 1, Tags: {role: consul, port: "8300"}}
    - {Name: node-1, Addr: 192.0.2.11, Status: 1, Tags: {role: node}}
  consul /v1/connect/ca/roots:
    TrustDomain: 11111111-2222-3333-4444-555555555555.consul
    Roots: [{Name: Consul CA Primary Cert, Active: true, NotAfter: "time:now+200000000"}]
  consul /v1/acl/auth-methods: [{Name: nomad-workloads, Type: jwt}]
  consul /v1/acl/binding-rules:
    - {ID: services, AuthMethod: nomad-workloads, Selector: '"nomad_service" in value', BindType: service, BindName: "${value.nomad_service}"}
    - {ID: tasks, AuthMethod: nomad-workloads, Selector: '"nomad_service" not in value', BindType: role, BindName: "nomad-${value.nomad_namespace}-tasks"}
  consul /v1/acl/roles: [{Name: egress-links}, {Name: nomad-default-tasks}]
  consul /v1/acl/policies: [{Name: egress-links}]
