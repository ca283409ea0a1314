# The healthy mesh that every example starts from: edge (ingress) -> web -> api, and egress (terminating) -> billing.
# Written in the shapes that Nomad 1.11 and Consul 1.21 document. It is not a recording.
jobs:
  api:
    Type: service
    TaskGroups:
      - Count: 1
        Networks: [{Mode: bridge, DynamicPorts: [{Label: http, To: 8080}]}]
        Services:
          - PortLabel: http
            Checks: [{Name: alive, Type: http, Path: /health}]
            Connect: {SidecarService: {Proxy: {LocalServicePort: 8080}}}
        Tasks: &tasks
          - {Name: app, Driver: docker, Config: {image: "example/app:1"}, Resources: {MemoryMB: 256}}
  web:
    Type: service
    TaskGroups:
      - Count: 1
        Networks: [{Mode: bridge, DynamicPorts: [{Label: http, To: 8080}]}]
        Services:
          - PortLabel: http
            Checks: [{Name: alive, Type: http, Path: /health}]
            Connect:
              SidecarService: {Proxy: {LocalServicePort: 8080, Upstreams: [{DestinationName: api, LocalBindPort: 9001}]}}
        Tasks: *tasks
  edge:
    Type: service
    TaskGroups:
      - Count: 1
        Networks: [{Mode: bridge, ReservedPorts: [{Label: inbound, Value: 8000, To: 8000}]}]
        Services:
          - PortLabel: inbound
            Connect: {Gateway: {Ingress: {Listeners: [{Port: 8000, Protocol: http, Services: [{Name: web}]}]}}}
  egress:
    Type: service
    TaskGroups:
      - Count: 1
        Networks: [{Mode: bridge}]
        Services:
          - Identity: {Name: consul-service_egress, Audience: [consul.io]}
            Connect: {Gateway: {Terminating: {Services: [{Name: billing}]}}}

catalog:
  billing: {Address: 192.0.2.50, Port: 5432}

nodes:
  node-1: &node
    Status: ready
    Datacenter: dc1
    NodePool: default
    SchedulingEligibility: eligible
    Drain: false
    Version: 1.11.3
    Attributes:
      nomad.version: 1.11.3
      consul.version: 1.21.2
      consul.connect: "true"
      consul.grpc: "8502"
      consul.dns.port: "8600"
      consul.datacenter: dc1
      plugins.cni.version.bridge: v1.6.2
      plugins.cni.version.firewall: v1.6.2
      plugins.cni.version.host-local: v1.6.2
      plugins.cni.version.loopback: v1.6.2
      plugins.cni.version.portmap: v1.6.2
      plugins.cni.version.consul-cni: 1.7.1
    Meta:
      connect.sidecar_image: envoyproxy/envoy:v${NOMAD_envoy_version}
      connect.gateway_image: envoyproxy/envoy:v${NOMAD_envoy_version}
      connect.transparent_proxy.default_uid: "101"
  node-2: *node

entries:
  service-defaults/web: {Protocol: http}
  service-defaults/api: {Protocol: http}
  service-intentions/web: {Sources: [{Name: edge, Action: allow, Precedence: 9, Type: consul}]}
  service-intentions/api: {Sources: [{Name: web, Action: allow, Precedence: 9, Type: consul}]}

replies:
  nomad /v1/status/leader: "192.0.2.1:4647"
  nomad /v1/agent/members:
    ServerRegion: global
    Members: [{Name: server-1.global, Status: alive, Tags: {build: 1.11.3, region: global, dc: dc1}}]
  consul /v1/status/leader: "192.0.2.1:8300"
  consul /v1/agent/self:
    Config: {Datacenter: dc1, NodeName: node-1, Version: 1.21.2, Server: false}
    DebugConfig:
      ACLsEnabled: true
      ACLResolverSettings: {ACLDefaultPolicy: deny}
      ConnectEnabled: true
      GRPCPort: 8502
      GRPCTLSPort: -1
    xDS:
      SupportedProxies: {envoy: [1.34.1, 1.33.2, 1.32.5, 1.31.8]}
      Ports: {Plaintext: 8502, TLS: -1}
  consul /v1/acl/token/self:
    AccessorID: 5d1c0f3a-0000-4000-8000-0000000000aa
    Description: meshbot
  consul /v1/acl/tokens:
    - AccessorID: 5d1c0f3a-0000-4000-8000-0000000000bb
      Description: 'token created via login: {"requested_by":"nomad_service_egress"}'
      AuthMethod: nomad-workloads
      ServiceIdentities: [{ServiceName: egress}]
      Roles: [{ID: egress-links, Name: egress-links}]
  consul /v1/acl/role/egress-links:
    Policies: [{ID: egress-links, Name: egress-links}]
  consul /v1/acl/policy/egress-links:
    Rules: service "billing" { policy = "write" }
