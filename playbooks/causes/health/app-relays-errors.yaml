schema: 1
title: The app passes on the errors of what it calls
for_each: workload
side: destination
hop: app
priority: 95
explains:
  - {symptom: upstream-connection-termination, when: served.summary is matching('cut off')}
effect_of:
  - at: upstream
  - at: same
  - {at: node, gives: [xds-stream-closed]}

let:
  requests: workload.service.requests.of(workload)
  asked: paste.services | any or paste.troubled
  seen: requests.troubled | selectattr('fails_by', 'eq', 'error') | selectattr('relays')
  logged: >-
    requests.self_reported | selectattr('failing') | selectattr('dated') | rejectattr('in_background') | selectattr('relays')
    if asked and seen is empty
  served: (seen + logged) | first
  error: served.task.last_error
  starting: workload.service.routing.onward | selectattr('state.condition', 'eq', 'starting')

screen: mesh.envoy.singles_out(listed.name)
applies_when: workload.service is present and workload.running | any and workload.group.app_tasks | any
likely_when: served is present
excused_when:
  - when: served is present and starting | any
    reason: '"{{ (starting | first).name }}", which its calls lead to, is still starting. Ask again in a minute'

headline: its own calls fail, and it answers with errors
finding: >-
  The app's calls through its proxy failed, and it passed that on: {{ served.summary }}.
  {% if surely(error is present) %}Its last error is: {{ error | truncate(200) }}{% endif %}
ruled_out: Nothing shows the app passing on the errors of its calls.
evidence:
  - from: served
    shows: "{{ served.summary }}"

fix:
  - manual: >-
      Repeat the request, as the fault behind it may be over. If it fails again, the app's log names the call that fails.
risk: >-
  A request that changes something may do so twice.
verify: "meshbot check {{ workload.name }}  # after repeating the request that failed"
by_hand:
  - nomad alloc logs -namespace {{ workload.job.namespace }} -stderr {{ served.allocation.short_id }} {{ served.task.name }}
references:
  - https://github.com/envoyproxy/envoy/blob/main/docs/root/configuration/upstream/cluster_manager/cluster_stats.rst

tests:
  - name: its last error is a proxy's answer
    given:
      logs:
        web/connect-proxy-web/stdout: &errors |
          [time:now-8] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
          [time:now-7] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
          [time:now-6] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
        web/app/stderr: "ERROR calling api: 503 no healthy upstream"
    service: web
    target: web
    expect: likely
    says: [it passed that on, 503 no healthy upstream]
  - name: what it calls is still starting
    given:
      logs: {web/connect-proxy-web/stdout: *errors, web/app/stderr: "ERROR GET http://127.0.0.1:9001/ failed: 503"}
      allocations: {api: {ClientStatus: pending, CreateTime: "nanos:now-5", TaskStates: null}}
    service: web
    target: web
    expect: unchecked
    says: [is still starting]
  - name: its sidecar logs the failed calls
    given:
      logs:
        web/connect-proxy-web/stdout: |
          [time:now-8] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "127.0.0.1:9001" "192.0.2.11:20001"
          [time:now-7] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "127.0.0.1:9001" "192.0.2.11:20001"
          [time:now-6] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "127.0.0.1:9001" "192.0.2.11:20001"
          [time:now-5] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
          [time:now-4] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
          [time:now-3] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
    service: web
    target: web
    expect: likely
  - name: those calls ended a minute before the requests that fail
    given:
      logs:
        web/connect-proxy-web/stdout: |
          [time:now-62] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "127.0.0.1:9001" "192.0.2.11:20001"
          [time:now-61] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "127.0.0.1:9001" "192.0.2.11:20001"
          [time:now-60] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "127.0.0.1:9001" "192.0.2.11:20001"
          [time:now-5] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
          [time:now-4] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
          [time:now-3] "GET / HTTP/1.1" 503 - 0 9 3 2 "-" "-" "id" "web" "127.0.0.1:8080"
    service: web
    target: web
    expect: ruled_out
  - name: its last error is its own
    given:
      logs: {web/connect-proxy-web/stdout: *errors, web/app/stderr: "KeyError: 'total'"}
    service: web
    target: web
    expect: ruled_out
  - name: the sidecar's log cannot be read
    given: {replies: {"nomad /v1/client/fs/logs/235403d7-5b0c-5fbf-84c8-745db82ef7c6": {status: 403}}}
    service: api
    target: api
    expect: unchecked
