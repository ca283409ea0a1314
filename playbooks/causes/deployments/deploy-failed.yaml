schema: 1
title: The newest version's deployment failed
for_each: workload
side: destination
hop: app
priority: 70
explains:
  - deployment-failed
  - {symptom: no-healthy-upstream, when: rollout.serving is empty}
effect_of:
  - at: same
    causes: [healthy-deadline-too-short, app-task-down, sidecar-task-down, job-not-placed, allocation-setup-failed]
    gives:
      - placement-failed
      - task-start-failed
      - task-restarting
      - template-blocked
      - vault-token-failed
      - service-check-failing
      - service-sync-failed
      - sidecar-check-failing
      - sidecar-start-failed
      - sidecar-killed
      - envoy-bootstrap-failed
      - workload-identity-failed
      - cni-plugins-missing
      - cni-setup-failed
      - constraint-consul
      - port-collision
  - {at: node, when: deployment.unwell | any or deployment.placed == 0}

let:
  deployment: workload.deployment
  rollout: workload.versions.rollout
  allocation: deployment.allocations | first
  task: deployment.failed_task
  # Whatever held the new allocations up has passed, and a revert would take back a version that works.
  recovered: >-
    not deployment.failed_by_hand and deployment.unwell is empty
    and rollout.serving | selectattr('job_version', 'eq', deployment.version) | length >= deployment.placed
    and deployment.unhealthy > 0

applies_when: not workload.idle and not workload.finite
confirmed_when: deployment.status == 'failed' and deployment.held_up_here
breaks_when: not rollout.serves_in_full
since: deployment.changed_at

headline: the deployment of version {{ deployment.version }} failed
finding: >-
  The deployment of version {{ deployment.version }} {% if deployment.failed_by_hand %}was marked as failed by hand{% else %}failed{% endif %}
  with {{ deployment.healthy }} of {{ deployment.desired }} allocations healthy, and Nomad will not go on with it.
  {% if deployment.placed == 0 %}It placed none.{% endif %}
  {% if surely(deployment.last_event is present) %}The last event of allocation {{ (task.allocation if task is present else allocation).short_id }}
  was "{{ deployment.last_event | truncate(200) }}".{% endif %}
  {% if surely(rollout.serves_in_full) %}The group still serves in full.{% endif %}
ruled_out: >-
  {% if deployment is absent %}Its newest version has no deployment.{% elif deployment.status == 'failed' %}Its
  deployment failed in another group.{% else %}Its deployment is {{ deployment.summary }}.{% endif %}
evidence:
  - from: deployment
    shows: "{{ deployment.short_id }}: {{ deployment.description }}"
  - from: deployment
    shows: "{{ deployment.desired }} desired, {{ deployment.placed }} placed, {{ deployment.healthy }} healthy, {{ deployment.unhealthy }} unhealthy"

fix:
  - {revert: workload, when: not recovered}
  - only_if: recovered
    manual: The new allocations are healthy now. Submit the job again with any change, to start a deployment that can finish.
  - when: not surely(workload.versions.to_blame) and not surely(recovered)
    manual: >-
      Mend what kept the new allocations from becoming healthy, and submit the job again with a change. A failed
      deployment cannot be resumed.
risk: >-
  {% if surely(recovered) or not surely(workload.versions.to_blame) %}A new deployment goes on to replace the
  allocations of older versions.{% endif %}
verify: "nomad job status -namespace {{ workload.job.namespace }} {{ workload.job.id }}  # the latest deployment is successful"
by_hand:
  - nomad job status -namespace {{ workload.job.namespace }} {{ workload.job.id }}
references:
  - https://github.com/hashicorp/nomad/blob/main/nomad/structs/deployment.go
  - https://github.com/hashicorp/nomad/blob/main/client/allochealth/tracker.go

tests:
  - name: the new allocation never became healthy
    given:
      jobs: &newest {api: {raw: {Version: 7, Stable: false, SubmitTime: "nanos:now-900"}}}
      allocations: &pending
        api:
          ClientStatus: pending
          DeploymentStatus: {Healthy: false}
          TaskStates:
            app:
              State: pending
              Events: [{Type: Task Setup, DisplayMessage: Building Task Directory}, {Type: Alloc Unhealthy, DisplayMessage: Task not running}]
      replies:
        nomad /v1/job/api/versions: {Versions: [{Version: 7}, {Version: 6, Stable: true}]}
        nomad /v1/job/api/deployment: &failed
          ID: 3f1c9a20-0000-4000-8000-000000000000
          JobVersion: 7
          Status: failed
          StatusDescription: Failed due to progress deadline
          TaskGroups: {api: &unhealthy {DesiredTotal: 1, PlacedAllocs: 1, UnhealthyAllocs: 1}}
    paste: Failed due to progress deadline
    service: api
    expect: confirmed
    says: [version 7 failed with 0 of 1, Building Task Directory, nomad job revert -namespace default api 6]
  - name: outside the mesh, with no version to go back to
    given:
      jobs: {api: {service: {connect: null}}}
      allocations: *pending
      replies: {nomad /v1/job/api/deployment: {<<: *failed, JobVersion: 0}}
    service: api
    expect: confirmed
    says: [submit the job again]
  - name: the new allocation has recovered since
    given:
      jobs: *newest
      replies:
        nomad /v1/job/api/versions: {Versions: [{Version: 7}, {Version: 6, Stable: true}]}
        nomad /v1/job/api/deployment: *failed
    service: api
    expect: confirmed
    says: [still serves in full, The new allocations are healthy now]
  - name: the deployment is still running
    given:
      jobs: *newest
      replies: {nomad /v1/job/api/deployment: {<<: *failed, Status: running}}
    service: api
    expect: ruled_out
  - name: a newer version has superseded it
    given:
      jobs: *newest
      replies: {nomad /v1/job/api/deployment: {<<: *failed, JobVersion: 6}}
    service: api
    expect: ruled_out
  - name: another group of the job failed it
    given:
      jobs: *newest
      replies:
        nomad /v1/job/api/deployment: {<<: *failed, TaskGroups: {api: {DesiredTotal: 1, HealthyAllocs: 1}, worker: *unhealthy}}
    service: api
    expect: ruled_out
  - name: the deployment cannot be read
    given:
      replies: {nomad /v1/job/api/deployment: {status: 403}}
    service: api
    expect: unchecked
