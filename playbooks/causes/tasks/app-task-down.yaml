schema: 1
title: The app's task is down or keeps crashing
for_each: service
side: destination
hop: app
priority: 30
explains:
  - upstream-connection-refused
  - upstream-connection-failure
  - upstream-connection-termination
  - no-healthy-upstream
  - sidecar-check-failing

let:
  # By job, not by Consul's instances: an allocation that died is no longer registered.
  declared: service.declarations | selectattr('group.job.stored')
  unsteady: declared | map(attribute='unsteady_apps') | flatten
  # When the allocation itself cannot be set up, every task fails alike, and the fault is not the app's.
  never_set_up: unsteady | selectattr('failure.of_allocation')
  own: unsteady | rejectattr('failure.of_allocation')
  down: own | selectattr('down')
  looping: own | selectattr('crash_looping')
  task: (down + looping) | first
  allocation: task.allocation
  affected: (down + looping) | map(attribute='allocation.id') | unique | length
  allocations: declared | map(attribute='group.allocations') | flatten
  log: task.log('stderr')
  ended: task.failed or task.state == 'dead'

screen: listed.declared is present or listed.allocations | selectattr('unsteady') | any
applies_when: allocations | any and (own | any or never_set_up is empty)
confirmed_when: down | any
likely_when: looping | any
unchecked_when:
  - when: allocations | selectattr('status', 'eq', 'unknown') | any
    reason: an allocation's node is disconnected, so Nomad does not know how its tasks are doing

finding: >-
  Task "{{ task.name }}" {% if ended %}has failed{% elif task.running %}runs for the moment, but keeps
  crashing{% else %}is waiting to restart{% endif %} in {{ affected }} of {{ allocations | length }}
  {{ 'allocation' if allocations | length == 1 else 'allocations' }}.
  {% if task.failure is present %}Last failure: {{ task.failure.message | truncate(240) }}{% endif %}{% if task.failure.check_failed %}.
  Its check_restart block has Nomad restart it for that.{% endif %}
ruled_out: None of its app tasks has failed or keeps restarting.
evidence:
  - from: task
    shows: "{{ task.name }}: {{ task.state }}, {{ task.restarts }} restarts; {{ task.failure.type }} at {{ task.failure.time }}"
  - from: log
    shows: "stderr ends: {{ log.lines | first | truncate(160) }}"
follow:
  - task.failure.message
  - log.tail

fix:
  - only_if: task.failure.image_unavailable
    manual: >-
      Check the image's name and tag, that {{ allocation.node.name }} can reach its registry, and the registry login: the
      task's auth block, or that of the client's Docker plugin.
  - only_if: task.failure.before_start
    when: not task.failure.image_unavailable
    manual: "Fix the error that keeps the task from starting. Its events have the whole message:"
    code: nomad alloc status -namespace {{ allocation.namespace | quote }} {{ allocation.short_id }}
  - only_if: task.failure.check_failed
    manual: Find out why the check fails. If the app is only slow to start, raise check_restart.grace.
  - when: not surely(task.failure.before_start)
    manual: "Fix the error that stops the task. Read the end of its log:"
    code: nomad alloc logs -namespace {{ allocation.namespace | quote }} -stderr -tail -n 40 {{ allocation.short_id }} {{ task.name | quote }}
  - only_if: task.failure.out_of_memory
    when: task.declared.memory_max_mb is absent
    say: The kernel killed it at {{ task.declared.memory_mb }} MB.
    edit_job: {in: task.declared, set: resources.memory, to: "{{ task.declared.memory_mb * 2 }}"}
  - when: ended and not task.failure.out_of_memory
    say: "If the job needs no change, start it again:"
    reschedule: allocation
risk: A changed job replaces the group's allocations; a reschedule touches only the failed ones.
verify: meshbot check {{ service.name }}
by_hand:
  - "nomad alloc status -namespace {{ allocation.namespace }} {{ allocation.short_id }}  # Total Restarts must stop rising"
references:
  - https://github.com/hashicorp/nomad/blob/main/api/tasks.go

tests:
  - name: Nomad has given up, and Consul no longer lists the allocation
    given:
      allocations:
        api:
          ClientStatus: failed
          TaskStates:
            app:
              State: dead
              Failed: true
              Restarts: 2
              Events:
                - &started {Type: Started, Time: "nanos:now-22"}
                - &exited {Type: Terminated, Time: "nanos:now-20", DisplayMessage: "Exit Code: 3"}
                - {Type: Not Restarting, Time: "nanos:now-20"}
            connect-proxy-api: {State: dead}
      logs: {api/app/stderr: "starting\nKeyError: 'DATABASE_URL'\n"}
    paste: no healthy upstream
    expect: confirmed
    target: api
    says: ['Task "app" has failed in 1 of 1', "Exit Code: 3", "KeyError", "job eval -force-reschedule"]
  - name: caught running between two crashes
    given:
      allocations:
        api:
          TaskStates:
            app:
              Restarts: 2
              LastRestart: "time:now-20"
              Events:
                - {Type: Started, Time: "nanos:now-42"}
                - {Type: Terminated, Time: "nanos:now-40", DisplayMessage: "Exit Code: 3"}
                - *started
                - *exited
                - {Type: Started, Time: "nanos:now-2"}
    expect: likely
    says: ["keeps crashing"]
  - name: killed for its memory
    given:
      allocations:
        api:
          TaskStates:
            app:
              State: pending
              Restarts: 1
              Events: [*started, {Type: Terminated, Time: "nanos:now-5", DisplayMessage: "Exit Code: 137", Details: {oom_killed: "true"}}]
    expect: confirmed
    says: ["is waiting to restart", "memory = 512"]
  - name: it crashed twice at first, and has run for minutes since
    given:
      allocations:
        api:
          TaskStates:
            app:
              Restarts: 2
              LastRestart: "time:now-300"
              Events:
                - {Type: Started, Time: "nanos:now-320"}
                - {Type: Terminated, Time: "nanos:now-319"}
                - {Type: Started, Time: "nanos:now-302"}
                - {Type: Terminated, Time: "nanos:now-300"}
                - {Type: Started, Time: "nanos:now-285"}
    expect: ruled_out
  - name: a template change restarts it
    given:
      allocations:
        api:
          TaskStates:
            app:
              State: pending
              Restarts: 1
              Events: [*started, {Type: Restart Signaled, DisplayMessage: Template with change_mode restart re-rendered}, *exited]
    expect: ruled_out
  - name: check_restart restarts the whole group
    given:
      allocations:
        api:
          ClientStatus: pending
          TaskStates:
            app: &restarting
              State: pending
              Restarts: 1
              Events: [*started, &unhealthy {Type: Restart Signaled, DisplayMessage: 'healthcheck: check "alive" unhealthy'}, *exited]
            connect-proxy-api: *restarting
    expect: confirmed
    says: ['Task "app" is waiting', "check_restart.grace"]
  - name: the sidecar and a log shipper are the first to run out of those restarts
    given:
      jobs: {api: {extra_tasks: {agent: {Lifecycle: {Hook: poststart, Sidecar: true}}}}}
      allocations:
        api:
          ClientStatus: failed
          TaskStates:
            app: {State: dead, Events: [*started, *unhealthy, {Type: Sibling Task Failed}, {Type: Killing}, *exited]}
            agent: &spent {State: dead, Failed: true, Events: [*started, *unhealthy, *exited, {Type: Not Restarting}]}
            connect-proxy-api: *spent
    expect: confirmed
    says: ['Task "app" has failed', 'check "alive" unhealthy', force-reschedule]
  - name: the node cannot log in to its image's registry
    given:
      allocations:
        api:
          ClientStatus: failed
          TaskStates:
            app: {State: dead, Failed: true, Events: [{Type: Driver Failure, DisplayMessage: 'Failed to find docker auth for repo "example/app"'}]}
    expect: confirmed
    says: ["the registry login"]
  - name: its poststop task failed after the sidecar had
    given:
      jobs: {api: {extra_tasks: {cleanup: {Lifecycle: {Hook: poststop}}}}}
      allocations:
        api:
          ClientStatus: failed
          TaskStates:
            app: {State: dead, Events: [*started, {Type: Sibling Task Failed}, *exited]}
            cleanup: &crashed {State: dead, Failed: true, Events: [*started, *exited]}
            connect-proxy-api: *crashed
    target: api
    expect: ruled_out
  - name: a prestart task has finished
    given:
      allocations: {api: {TaskStates: {app: {State: dead, Events: [*started, {Type: Terminated, DisplayMessage: "Exit Code: 0"}]}}}}
    expect: ruled_out
  - name: it only followed its sidecar down
    given:
      allocations:
        api:
          ClientStatus: failed
          TaskStates:
            app: {State: dead, Events: [*started, {Type: Sibling Task Failed}, *exited]}
            connect-proxy-api: {State: dead, Failed: true}
    target: api
    expect: ruled_out
  - name: the job was stopped after it failed
    given:
      jobs: {api: {raw: {Stop: true}}}
      allocations: {api: {ClientStatus: failed, TaskStates: {app: {State: dead, Failed: true}}}}
    target: api
    expect: nothing
  - name: the job's allocations cannot be read
    given:
      replies: {nomad /v1/job/api/allocations: {status: 403}}
    target: api
    expect: unchecked
