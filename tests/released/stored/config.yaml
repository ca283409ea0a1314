# Every key of release 0.1.0. The tests use it only offline or with a snapshot, so no address is dialled.
schema: 1
default_cluster: default
clusters:
  staging: {}
  default:
    nomad:
      address: https://nomad-1.invalid:4646
      fallback_addresses: ["https://nomad-2.invalid:4646"]
      token_env: PROD_NOMAD_TOKEN
      token_file: /run/meshbot/nomad-token
      http_auth_env: PROD_NOMAD_AUTH
      ca_cert: /etc/meshbot/nomad-ca.pem
      ca_path: /etc/meshbot/nomad-cas
      client_cert: /etc/meshbot/nomad.pem
      client_key: /etc/meshbot/nomad-key.pem
      tls_server_name: server.eu.nomad
      verify: false
      namespace: "*"
      region: eu
    consul:
      address: https://consul-1.invalid:8501
      fallback_addresses: ["https://consul-2.invalid:8501"]
      token_env: PROD_CONSUL_TOKEN
      token_file: /run/meshbot/consul-token
      http_auth_env: PROD_CONSUL_AUTH
      ca_cert: /etc/meshbot/consul-ca.pem
      ca_path: /etc/meshbot/consul-cas
      client_cert: /etc/meshbot/consul.pem
      client_key: /etc/meshbot/consul-key.pem
      tls_server_name: server.dc1.consul
      verify: false
      namespace: default
      datacenter: dc1
      partition: default
    envoy:
      metrics_ranges: [192.0.2.0/24]
      admin: {web: "http://web.invalid:19000"}
      exec: true
      sample_seconds: 2
deadline: 30
scan_deadline: 90
screen_above: 25
suppress:
  - {cause: team-up*, target: "we?", namespace: default, cluster: default, reason: The port is agreed.}
slack:
  channels: [COPS, CTRIAGE]
  users: [UANA]
  channel_clusters: {COPS: [default, staging], "*": [staging]}
  trusted_shared_channels: [CPARTNER]
  own_teams: [TSISTER]
  repeat_window_seconds: 600
  recheck_seconds: 30
  queue_size: 50
  ping_seconds: 5
history:
  retention_days: 30
