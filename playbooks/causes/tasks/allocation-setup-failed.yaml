schema: 1
title: The node could not set up the allocation
for_each: service
hop: app
priority: 33
explains: [cni-setup-failed, workload-identity-failed, grpc-socket-failed, no-healthy-upstream]

let:
  groups: service.declarations | map(attribute='group') | selectattr('job.stored')
  allocations: groups | map(attribute='allocations') | flatten
  # The network has causes of its own.
  stuck: allocations | selectattr('setup_failure', 'present') | rejectattr('setup_failure.network_failed')
  failed: stuck | first
  said: failed.setup_failure.message
  hook: said | extract('pre-run hook "([^"]+)"')
  reason: said | extract('^(?:failed to setup alloc. )?(?:pre-run hook \\S+ failed. )?(.*)')
  # The network hook starts Docker's pause container, too.
  no_image: hook == 'network'

screen: listed.allocations | selectattr('status', 'eq', 'failed') | any
applies_when: allocations | any and ('cni-setup-failed' not in paste.symptoms or paste.line is matching('(?i)(failed|unable) to pull'))
confirmed_when: stuck | any
linked_when: hook is present and ('hook "' ~ hook ~ '"') in paste.line

finding: >-
  No task started in {{ stuck | length }} of {{ allocations | length }} {{ 'allocation' if allocations | length == 1 else 'allocations' }}.
  On {{ failed.node.name }}, {% if no_image %}Docker could not pull the pause image that holds the allocation's
  network{% elif hook is present %}Nomad's "{{ hook }}" hook failed{% else %}the setup failed{% endif %}: {{ reason | truncate(240) }}
ruled_out: No allocation of it failed in one of Nomad's hooks, other than the network's.
evidence:
  - from: failed.setup_failure
    shows: allocation {{ failed.short_id }} has a Setup Failure
follow:
  - failed.setup_failure.message

fix:
  - when: "'cni-setup-failed' in paste.symptoms or surely(hook == 'network')"
    manual: >-
      Let the node reach that registry, or set infra_image in the Nomad client's Docker plugin to a copy that it can pull,
      and restart the client.
  - when: "'cni-setup-failed' not in paste.symptoms and maybe(hook != 'network')"
    manual: "Fix the error that the hook reports. The allocation's events have the whole message:"
    code: nomad alloc status -namespace {{ failed.namespace | quote }} {{ failed.short_id }}
  - say: "Then start it again:"
    reschedule: failed
risk: A changed job replaces the group's allocations; a reschedule touches only the failed ones.
verify: meshbot check {{ service.name }}
by_hand:
  - nomad alloc status -namespace {{ failed.namespace }} {{ failed.short_id }}
references:
  - https://github.com/hashicorp/nomad/blob/main/client/allocrunner/alloc_runner_hooks.go

tests:
  - name: its volume cannot be claimed
    given:
      allocations:
        api:
          ClientStatus: failed
          TaskStates:
            app: &unclaimed
              State: dead
              Failed: true
              Events: [{Type: Setup Failure, DisplayMessage: 'failed to setup alloc: pre-run hook "csi_hook" failed: claiming volumes: timeout'}]
            connect-proxy-api: *unclaimed
    expect: confirmed
    target: api
    says: ['"csi_hook" hook failed: claiming volumes', force-reschedule]
  - name: Docker cannot pull its pause image
    given:
      allocations:
        api:
          ClientStatus: failed
          TaskStates:
            app:
              State: dead
              Failed: true
              Events:
                - Type: Setup Failure
                  DisplayMessage: &pause >-
                    failed to setup alloc: pre-run hook "network" failed: failed to create network for alloc:
                    Failed to pull `registry.k8s.io/pause-amd64:3.3`: no such host
    paste: *pause
    expect: confirmed
    says: ["could not pull the pause image", infra_image]
  - name: a CNI plugin failed, which is another cause
    given:
      allocations:
        api:
          ClientStatus: failed
          TaskStates:
            app: {State: dead, Failed: true, Events: [{Type: Setup Failure, DisplayMessage: 'pre-run hook "network" failed: no IP addresses'}]}
    expect: ruled_out
  - name: the app crashed
    given:
      allocations: {api: {ClientStatus: failed, TaskStates: {app: {State: dead, Failed: true, Events: [{Type: Terminated}]}}}}
    expect: ruled_out
  - name: the job's allocations cannot be read
    given:
      replies: {nomad /v1/job/api/allocations: {status: 403}}
    target: api
    expect: unchecked
