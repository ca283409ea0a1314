schema: 1
title: Envoy could not connect
of_a_request: true
explanation: >-
  Envoy picked an endpoint but never got a connection to it: the attempt timed out, found no route, or failed for a
  reason that it did not print. Newer Envoy versions word a plain refusal this way too. A timeout on a 240.x address
  means that traffic for a virtual IP went around the sidecar.
causes: [sidecar-wrong-local-port, tproxy-uid-collision, app-not-listening, app-task-down]
depth: 28
response_flags: [UF]
patterns:
  - 'reset reason:? ((remote|local) )?connection (failure|timeout)'
  - 'upstream_reset_before_response_started\{(remote_|local_)?connection[ _](failure|timeout)'
  - '(delayed|immediate)[ _]connect(ion)?[ _]error:?[ _]?(110\b|113\b|101\b|99\b|connection[ _]timed[ _]out|no[ _]route[ _]to[ _]host|network[ _]is[ _]unreachable|cannot[ _]assign|no[ _]such[ _]file)'
rules:
  - pattern: '\[C\d+\] connect timeout|"ConnectionId":"\d+"\] connect timeout'
    vague: true
  - pattern: '\b240\.0\.\d+\.\d+\b'
    near: ['timed? ?out|ETIMEDOUT|no route to host|unreachable']
    unless: ['(idle|request|response|stream)[ _]timeout|connect_timeout']
  # A sidecar never dials a virtual IP, so this is a workload's own Envoy. Its failure comes some records later.
  - pattern: 'connecting to 240\.0\.\d+\.\d+'
    paste_has: ['\stimeout|timed\s+out|client\s+disconnected']
  - pattern: 'upstream connect error or disconnect'
    unless: ['reset reason:? \w']
    asked_only: true
  - pattern: '\b(remote|local) connection failure|^\W*upstream connect error\W*$|upstream_cx_connect_(fail|timeout)\W+[1-9]|cx_connect_fail::[1-9]'
    asked_only: true
  - pattern: '\] max connection attempts reached'
    vague: true
phrases:
  - "upstream connect error or disconnect/reset before headers"
  - "reset reason: remote connection failure"
  - "reset reason: connection timeout"
by_hand:
  - "From the caller's node, test the destination sidecar's address and port: nc -vz <ip> <port>"
  - "Check that firewalls and security groups allow Nomad's dynamic ports (20000-32000) between clients."
  - "If only large requests hang, compare the MTU of the nomad bridge with the host's: ip link show"
references:
  - https://github.com/hashicorp/consul/issues/21517
tests:
  matches:
    - "upstream connect error or disconnect/reset before headers. reset reason: remote connection failure"
    - "upstream connect error or disconnect/reset before headers. reset reason: connection timeout"
    - "transport failure reason: delayed connect error: No route to host"
    - '{"response_code":503,"response_flags":"UF,URX","path":"/cart"}'
    - |
      [2026-03-02 10:00:01.100][14][debug][connection] [Tags: "ConnectionId":"7"] connecting to 240.0.0.9:80
      [2026-03-02 10:00:06.101][14][debug][pool] [Tags: "ConnectionId":"7"] connect timeout
    - "dial tcp 240.0.0.4:80: i/o timeout"
    - 'half of the calls end in `503 UF,URX` since noon'
    - '[debug][filter] [C31] max connection attempts reached'
  ignores:
    - "reset reason: connection failure, transport failure reason: delayed connect error: 111"
    - "upstream timed out (110: Connection timed out) while connecting to upstream"
    - "dial tcp 10.240.0.4:5432: i/o timeout"
    - "connect_timeout: 5s"
    - 'pool: max connection attempts reached, giving up'
