schema: 1
title: The job is stopped, though it is still needed
for_each: workload
side: destination
hop: app
priority: 12
explains: [no-healthy-upstream, cluster-not-found]
since: job.stopped_at

let:
  job: workload.job
  demand: mesh.service(workload.name).demand
  # A stopped copy is not missed while another job runs the service.
  only_one: workload.service is present and workload.service.state.wanted == 0
  named: workload.name in paste.missed or workload.name in paste.unreached
  # A job that bears one of its services' names is taken for that service. Any other is reported once.
  unnamed: job.groups | map(attribute='service_blocks') | flatten | selectattr('name', 'eq', job.id) is empty
  asked: (named and only_one) or (job.id in paste.missed and unnamed and workload.group.name == (job.groups | first).name)
  has_start: nomad.version >= '1.10.2'

screen: not listed.service.in_catalog
applies_when: workload.stopped
confirmed_when: asked or (only_one and demand.calls | any)
likely_when: only_one and demand.transparent_callers | any

headline: its job was stopped
finding: >-
  Job "{{ job.id }}" {% if surely(job.stopped_at is present) %}was stopped at {{ job.stopped_at }}{% else %}is stopped{% endif %}.
  {% if surely(only_one and demand.calls | any) %}"{{ workload.name }}" is still called by {{ demand.callers | join | truncate(160) }}.
  {% elif surely(only_one and demand.transparent_callers | any) %}An intention lets {{ demand.transparent_callers | join | truncate(160) }}
  call "{{ workload.name }}" through a transparent proxy.{% endif %}
ruled_out: Job "{{ job.id }}" is stopped, but no caller misses it.
evidence:
  - from: job
    shows: Stop = true, in version {{ job.version }}
  - from: demand.calls | first
    when: only_one
    shows: '"{{ (demand.calls | first).caller.name }}" calls "{{ (demand.calls | first).name }}"'

fix:
  - only_if: has_start
    say: "Start it again:"
    command: nomad job start -detach -namespace {{ job.namespace }} {{ job.id }}
  - when: not surely(has_start) and maybe(job.version_before_stop is present)
    say: "Start it again, as it was before the stop:"
    command: nomad job revert -detach -namespace {{ job.namespace }} {{ job.id }} {{ job.version_before_stop }}
  - only_if: not has_start and job.version_before_stop is absent
    manual: Run the job's file again. Nomad keeps no version of it that is not stopped.
  - only_if: workload.group.count == 0
    manual: Then raise the count of group "{{ workload.group.name }}", which is 0.
risk: >-
  It may have been stopped on purpose, so ask its owner. This starts every group of the job{% if surely(has_start and workload.group.scaling.has_policy) %},
  and may leave its scaling policy disabled{% endif %}.
undo: nomad job stop -namespace {{ job.namespace }} {{ job.id }}
verify: meshbot check {{ workload.name }}
by_hand:
  - "nomad job status -namespace {{ job.namespace }} {{ job.id }}  # dead (stopped)"
references:
  - https://github.com/hashicorp/nomad/blob/main/command/job_start.go

tests:
  - name: web still calls it
    given:
      jobs: &stopped {api: &off {placed: false, raw: {Stop: true, Version: 4, SubmitTime: "nanos:now-60"}}}
    expect: confirmed
    target: api
    says: ["was stopped at 20", "still called by web", "nomad job start -detach -namespace default api"]
  - name: a gateway routes to it, on a Nomad with no `job start`
    given:
      jobs: {web: *off}
      replies:
        nomad /v1/agent/members: {ServerRegion: global, Members: [{Name: one, Status: alive, Tags: {build: 1.7.7}}]}
        nomad /v1/job/web/versions: {Versions: [{Version: 4, Stop: true}, {Version: 3, Stop: true}, {Version: 2}]}
    expect: confirmed
    target: web
    says: ["still called by edge", "nomad job revert -detach -namespace default web 2"]
  - name: nothing calls it
    given:
      jobs: {reports: *off}
    target: reports
    expect: ruled_out
  - name: someone asks why a job outside the mesh is down
    given:
      jobs: {reports: {<<: *off, service: {connect: null, provider: nomad}}}
    paste: reports is down, with no healthy upstream
    target: reports
    expect: confirmed
    says: ["nomad job start -detach -namespace default reports"]
  - name: a transparent proxy may call it
    given:
      jobs: {reports: *off, web: {service: {connect.sidecar_service.proxy.transparent_proxy: {}}}}
      entries: {service-intentions/reports: {Sources: [{Name: web, Action: allow}]}}
    service: reports
    expect: likely
    says: ["An intention lets web"]
  - name: its only caller is stopped too
    given:
      jobs: {api: *off, web: *off}
    target: api
    expect: ruled_out
  - name: its callers fail over to another datacenter
    given:
      jobs: *stopped
      entries: {service-resolver/api: {Failover: {"*": {Datacenters: [dc2]}}}}
    target: api
    expect: ruled_out
  - name: another job runs the service now
    given:
      jobs: {api: *off, api-green: {service: {name: api}}}
    target: api
    expect: nothing
  - name: the job cannot be read
    given:
      jobs: *stopped
      replies: {nomad /v1/job/api: {status: 403}}
    expect: unchecked
