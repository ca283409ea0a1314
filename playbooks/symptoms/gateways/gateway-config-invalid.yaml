schema: 1
title: The gateway's configuration was refused
explanation: >-
  Nomad or Consul found a mistake in the gateway's listeners, hosts or linked services and stored nothing. A tcp
  listener takes one service and no hosts; hosts must be unique DNS names; a linked service with a client certificate
  needs its CA, certificate and key together.
submission: true
depth: 62
wins_over: [config-entry-rejected, connect-job-invalid]
patterns:
  - 'consul (ingress|terminating|linked) (gateway|listener|service) (TLS )?(requires|doesn''t support|with a wildcard|cert and key|SNI requires)'
  - 'consul gateway (bind address must|proxy (connection_timeout|envoy DNS))|one consul gateway configuration must be set'
  - 'listener on port (?P<port>\d+)\)'
  - 'port (?P<port>\d+) declared on two listeners|no service declared for listener with port'
  - 'protocol must be ''tcp'', ''http'''
  - 'multiple services per listener are only supported|wildcard service name is only valid for protocol'
  - 'associating hosts to a (wildcard )?service is not supported|hosts must be unique within a specific listener'
  - 'host ''\*'' is not allowed when TLS is enabled|a wildcard specifier is only allowed as the leftmost label'
  - 'host "(?P<host>[^"]*)" must be a valid DNS hostname'
  - 'wildcard namespace is not supported for (ingress|terminating)'
  - 'was specified more than once within a namespace|must have a CertFile, CAFile, and KeyFile specified'
  - 'TLS\.SDS\.\w+ is required if'
  - 'cannot create a "[\w-]+" config entry with name'
  - 'is associated with (a )?different gateway|is not a configured (terminating|ingress)-gateway'
  - 'service\.port must be set for mesh gateway'
  - 'api gateway must have at least one listener|unsupported listener protocol|listener port \d+ not in the range|multiple listeners with the name'
rules:
  - pattern: '(error writing|failed to (set|write|apply)) (config entry )?\W?(ingress|terminating|api)-gateway'
    unless: ['response code: 403|permission denied|ACL not found|dial tcp|x509|no cluster leader|invalid config (key|entry kind)|protocols?\b.{1,40}(permit|inconsistent)|inconsistent protocols']
captures:
  - 'listener with port (?P<port>\d+)'
  - '\bservice "(?P<service>[\w.-]+)"'
  - '(?:ingress|terminating|api)-gateway/(?P<gateway>[\w.-]*\w)'
phrases:
  - Multiple services per listener are only supported for L7 protocols
  - Associating hosts to a service is not supported for the tcp protocol
  - Hosts must be unique within a specific listener
  - Consul Ingress Service requires one or more hosts
by_hand:
  - "Check a corrected job before submitting it: nomad job validate <file>"
references:
  - https://github.com/hashicorp/nomad/issues/10955
tests:
  matches:
    - text: "Unexpected response code: 500 (Hosts must be unique within a specific listener (listener on port 8080))"
      values: {port: 8080}
    - 'Service[0] edge validation failed: Consul Ingress Service doesn''t support wildcard name for "tcp" protocol'
    - 'Service "billing" must have a CertFile, CAFile, and KeyFile specified for TLS origination'
  ignores:
    - "Config entry written: ingress-gateway/edge"
    - "started listener on port 8080"
