schema: 1
title: Connect is turned off in Consul
explanation: >-
  Consul's servers run without the service mesh, so they issue no certificates and configure no proxies. It is on by
  default from Consul 1.14; before that, or where the configuration turns it off, every server needs
  `connect { enabled = true }` and a restart.
depth: 84
wins_over: [connect-ca-failure, xds-stream-closed]
patterns:
  - '\bconnect must be enabled\b'
  - 'requires connect\.enabled|connect\.enabled must be (set to )?true'
rules:
  - pattern: '\bconnect (is )?(not enabled|disabled)'
    near: ['consul|rpc error|mesh|^\W*connect (is )?(not enabled|disabled)\W*$']
    asked_only: true
phrases:
  - Connect must be enabled in order to use this endpoint
by_hand:
  - "Ask each server: curl <server>/v1/agent/self | jq .DebugConfig.ConnectEnabled"
tests:
  matches:
    - 'agent.cache: handling error in Cache.Notify: cache-type=connect-ca-root error="rpc error making call: Connect must be enabled in order to use this endpoint"'
  ignores:
    - "connect { enabled = true }"
