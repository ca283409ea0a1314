schema: 1
title: The group is scaled to 0, though it is still needed
for_each: workload
side: destination
hop: app
priority: 12
explains: [no-healthy-upstream, cluster-not-found]
since: scaling.zeroed_at | default(job.submitted_at)

let:
  job: workload.job
  group: workload.group
  scaling: group.scaling
  demand: mesh.service(workload.name).demand
  # A group at 0 is not missed while another one runs the service, or the job.
  only_one: workload.service is present and workload.service.state.wanted == 0
  named: workload.name in paste.missed or workload.name in paste.unreached
  # A job that bears one of its services' names is taken for that service.
  unnamed: job.groups | map(attribute='service_blocks') | flatten | selectattr('name', 'eq', job.id) is empty
  asked: (named and only_one) or (job.id in paste.missed and unnamed and job.groups | map(attribute='count') | max == 0)

screen: not listed.service.in_catalog
applies_when: group.count == 0 and not workload.stopped
confirmed_when: asked or (only_one and demand.calls | any)
likely_when: only_one and demand.transparent_callers | any

headline: it was scaled to 0
finding: >-
  {% if surely(scaling.zeroed_at is present) %}Group "{{ group.name }}" was scaled from {{ scaling.previous_count }} to 0 at
  {{ scaling.zeroed_at }}{% if scaling.message is present %}, with the message "{{ scaling.message | truncate(160) }}"{% endif %}.
  {% else %}Group "{{ group.name }}" has count = 0 in version {{ job.version }} of its job{% if surely(scaling.previous_count is present) %},
  and had {{ scaling.previous_count }} before{% endif %}.{% endif %}
  {% if surely(only_one and demand.calls | any) %}"{{ workload.name }}" is still called by {{ demand.callers | join | truncate(160) }}.
  {% elif surely(only_one and demand.transparent_callers | any) %}An intention lets {{ demand.transparent_callers | join | truncate(160) }}
  call "{{ workload.name }}" through a transparent proxy.{% endif %}
ruled_out: Group "{{ group.name }}" is scaled to 0, but no caller misses it.
evidence:
  - from: group
    shows: Count = 0
  - from: scaling
    when: scaling.zeroed_at is present
    shows: PreviousCount = {{ scaling.previous_count }}
  - from: demand.calls | first
    when: only_one
    shows: '"{{ (demand.calls | first).caller.name }}" calls "{{ (demand.calls | first).name }}"'

fix:
  - when: maybe(scaling.by_command)
    say: "Scale it up again:"
    command: >-
      nomad job scale -detach -namespace {{ job.namespace }} {{ job.id }}{% if job.groups | length > 1 %} {{ group.name }}{% endif %}
      {{ scaling.count_to_restore }}
  - only_if: scaling.capped_at_zero
    manual: Raise max in the group's scaling block, which is 0, and its count with it.
  - only_if: not scaling.by_command and not scaling.capped_at_zero
    say: Nomad would refuse to scale this job now, so submit the count with it.
    edit_job: {in: group, set: count, to: "{{ scaling.count_to_restore }}"}
risk: >-
  It may have been scaled down on purpose, so ask its owner.
  {% if surely(scaling.automatic) %}The autoscaler may take it to 0 again, unless you raise min in its scaling block.
  {% elif surely(scaling.zeroed_at is absent) %}Correct the count in the job's file too, or its next run sets 0 again.{% endif %}
verify: meshbot check {{ workload.name }}
by_hand:
  - nomad job history -p -namespace {{ job.namespace }} {{ job.id }}
references:
  - https://github.com/hashicorp/nomad/blob/main/nomad/job_endpoint.go

tests:
  - name: an autoscaler took it to 0, and web still calls it
    given:
      jobs: &zero {api: &none {group: {count: 0}}}
      replies:
        nomad /v1/job/api/scale:
          TaskGroups:
            api:
              Events:
                - {Time: "nanos:now-10", PreviousCount: 0, Error: true, Message: failed to query the source}
                - {Time: "nanos:now-60", PreviousCount: 3, Count: 0, Message: scaling down because factor is 0}
    expect: confirmed
    target: api
    says: ["scaled from 3 to 0", "because factor is 0", "still called by web", "nomad job scale -detach -namespace default api 3"]
  - name: a new version set the count, and its deployment of another group still runs
    given:
      jobs: *zero
      extra_allocations: {api: [{ClientStatus: complete, DesiredStatus: stop, Job: {TaskGroups: [{Name: api, Count: 2}]}}]}
      replies: {nomad /v1/job/api/deployment: {ID: d1, Status: running, JobVersion: 0}}
    expect: confirmed
    says: ["had 2 before", "count = 2", "Correct the count in the job's file"]
  - name: nothing calls it
    given:
      jobs: {reports: *none}
    target: reports
    expect: ruled_out
  - name: someone asks why a job outside the mesh is down, whose policy now allows fewer
    given:
      jobs:
        reports: {raw: {TaskGroups: [{Name: reports, Count: 0, Tasks: [{Name: app}], Scaling: {Max: 2}}]}}
      replies:
        nomad /v1/job/reports/scale: {TaskGroups: {reports: {Events: [{Time: "nanos:now-60", PreviousCount: 5, Count: 0}]}}}
    paste: reports is down, with no healthy upstream
    target: reports
    expect: confirmed
    says: ["from 5 to 0", "nomad job scale -detach -namespace default reports 2"]
  - name: another job runs the service now
    given:
      jobs: {api: *none, api-green: {service: {name: api}}}
    target: api
    expect: nothing
  - name: the job cannot be read
    given:
      jobs: *zero
      replies: {nomad /v1/job/api: {status: 403}}
    expect: unchecked
