schema: 1
title: An instance is described
for_each: instance
let:
  allocation: instance.allocation
  app: allocation.task('app')
confirmed_when: instance.placed and instance.name in ['web', 'worker', 'reports']
finding: >-
  {{ instance.name }} in {{ instance.namespace }}: job {{ instance.job.id }} ({{ instance.job.type }}, owner
  {{ instance.job.meta('owner') | default('none') }}), {{ instance.group.count }} in {{ instance.network.mode }} mode,
  {{ allocation.short_id }} {{ allocation.status }} on {{ instance.node.name }}
  (rack {{ instance.node.meta('rack') | default('none') }}).
evidence:
  - {from: app, shows: "app {{ app.state }}, {{ app.restarts }} restarts, failed {{ app.failed }}"}
  - {from: app, shows: "events {{ app.events | map(attribute='type') }}", when: app.failed}
  - {from: app, shows: "log {{ app.log('stderr').tail }}", when: instance.name != 'web'}
  - {from: app.declared, shows: "{{ app.declared.driver }} {{ app.declared.image }}, {{ app.declared.memory_mb }} MB"}
  - {from: instance.port, shows: "port {{ instance.port.label }} to {{ instance.port.to }}"}
  - {from: instance.sidecar, shows: "sidecar to {{ instance.sidecar.local_address }}:{{ instance.sidecar.local_port }}"}
  - {from: instance.registration, shows: "checks {{ instance.registration.checks | map(attribute='status') }}"}
  - {from: instance.envoy, shows: "connected {{ instance.envoy.connected }}", when: instance.name == 'web'}
tests:
  - name: every way to describe a mesh
    given:
      jobs:
        reports:
          like: web
          namespace: finance
          placed: true
          job: {meta.owner: books}
          group: {"network.port[http].to": 7000}
          service: {connect.sidecar_service.proxy.local_service_port: 7001}
          task: {config.image: "example/reports:2"}
          raw: {Type: system}
      allocations: {reports: {TaskStates: {app: {Restarts: 4}}}}
      registrations: {reports: {Meta: {tier: gold}}}
      sidecars: {reports: {Proxy: {LocalServiceAddress: 127.0.0.9}}}
      checks: {reports: {alive: {Status: warning}}}
      catalog: {ledger: {Address: 192.0.2.60, Port: 5432}}
      nodes: {node-1: &rack {Meta: {rack: r7}}, node-2: *rack}
      entries: {service-defaults/reports: {Protocol: http}}
      logs: {reports/app/stderr: "closing the books\n"}
      replies: {nomad /v1/namespaces: [{Name: default}, {Name: finance}]}
      merge: {consul /v1/agent/self: {Config: {Version: 1.20.1}}}
    target: reports
    expect: confirmed
    says: [in finance, "system, owner books", rack r7, 4 restarts, closing the books, "reports:2", to 7000, "127.0.0.9:7001", warning]
