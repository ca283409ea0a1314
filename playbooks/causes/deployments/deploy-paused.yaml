schema: 1
title: The deployment is paused
for_each: workload
side: destination
hop: app
priority: 70
explains:
  - deployment-failed
  - {symptom: no-healthy-upstream, when: rollout.serving is empty}
effect_of:
  - at: same
    when: failing
    gives: [task-start-failed, task-restarting, template-blocked, service-check-failing, sidecar-check-failing]

let:
  deployment: workload.deployment
  rollout: workload.versions.rollout
  # Whoever paused it may have seen the new version fail.
  failing: deployment.unhealthy > 0 or deployment.unwell | any

applies_when: not workload.idle and not workload.finite
confirmed_when: deployment.status == 'paused' and deployment.held_up_here
breaks_when: rollout.serving is empty
since: deployment.changed_at

headline: the deployment of version {{ deployment.version }} is paused
finding: >-
  Someone paused the deployment of version {{ deployment.version }}, which has {{ deployment.healthy }} of
  {{ deployment.desired }} allocations done. Nomad places no more until it is resumed.
  {% if surely(failing) %}The new version is not healthy, which may be why.{% endif %}
ruled_out: No deployment of it is paused.
evidence:
  - from: deployment
    shows: "{{ deployment.short_id }}: {{ deployment.description }}"

fix:
  - {revert: workload, only_if: failing}
  - only_if: failing and not surely(workload.versions.to_blame)
    manual: Mend the new allocations before you resume it.
  - when: not failing
    say: "Unless it was paused for a reason that still holds, resume it:"
    command: nomad deployment resume -detach -namespace {{ workload.job.namespace }} {{ deployment.short_id }}
risk: "{% if maybe(not failing) %}Nomad goes on to replace the remaining allocations with version {{ deployment.version }}.{% endif %}"
verify: "nomad job status -namespace {{ workload.job.namespace }} {{ workload.job.id }}  # the latest deployment ends as successful"
by_hand:
  - nomad job status -namespace {{ workload.job.namespace }} {{ workload.job.id }}
references:
  - https://github.com/hashicorp/nomad/blob/main/nomad/deploymentwatcher/deployment_watcher.go

tests:
  - name: it was paused half way
    given:
      jobs: &newest {api: {raw: {Version: 7, Stable: false, SubmitTime: "nanos:now-900"}}}
      replies: &halted
        nomad /v1/job/api/versions: {Versions: [{Version: 7}, {Version: 6, Stable: true}]}
        nomad /v1/job/api/deployment: &paused
          ID: 3f1c9a20-0000-4000-8000-000000000000
          JobVersion: 7
          Status: paused
          StatusDescription: Deployment is paused
          TaskGroups: {api: {DesiredTotal: 2, PlacedAllocs: 1, HealthyAllocs: 1}}
    paste: Deployment is paused
    service: api
    expect: confirmed
    says: [1 of 2 allocations done, nomad deployment resume -detach -namespace default 3f1c9a20]
  - name: outside the mesh, it was paused because the new version fails
    given:
      jobs: {api: {raw: {Version: 7, Stable: false, SubmitTime: "nanos:now-900"}, service: {connect: null}}}
      allocations: {api: {ClientStatus: failed}}
      replies: *halted
    service: api
    expect: confirmed
    says: [is not healthy, nomad job revert -namespace default api 6]
  - name: it is running
    given:
      jobs: *newest
      replies: {nomad /v1/job/api/deployment: {<<: *paused, Status: running}}
    service: api
    expect: ruled_out
  - name: the deployment cannot be read
    given:
      replies: {nomad /v1/job/api/deployment: {status: 403}}
    service: api
    expect: unchecked
