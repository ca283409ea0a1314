schema: 1
title: The service was renamed in its job, and callers still ask for the old name
for_each: service
side: destination
hop: app
priority: 14
explains: [no-healthy-upstream, cluster-not-found]
since: rename.submitted_at

let:
  demand: service.demand
  rename: demand.rename
  job: rename.job
  new_name: rename.declared.name
  needed: service.name in paste.missed or service.name in paste.unreached or demand.calls | any
  moved: mesh.service(new_name).demand.callers

screen: not listed.service.in_catalog
applies_when: mesh.has_cluster and service.registrations is empty and service.endpoints is empty and service.workloads is empty
confirmed_when: needed and rename is present
likely_when: demand.transparent_callers | any and rename is present

headline: version {{ rename.version }} of its job renamed it to {{ new_name }}
finding: >-
  Version {{ rename.version }} of job "{{ job.id }}" renamed the service "{{ service.name }}" to "{{ new_name }}".
  {% if surely(demand.calls | any) %}The old name is still called by {{ demand.callers | join | truncate(160) }}.{% endif %}
  {% if surely(moved | any) %}The new one is already called by {{ moved | join | truncate(160) }}.{% endif %}
ruled_out: No job that changed lately gave "{{ service.name }}" another name while it was still called.
evidence:
  - from: rename
    shows: version {{ rename.version_before }} has service "{{ service.name }}", and version {{ rename.version }} does not
  - from: demand.calls | first
    shows: '"{{ (demand.calls | first).caller.name }}" calls "{{ (demand.calls | first).name }}"'

fix:
  # Once a caller uses the new name, going back would cut that one off instead.
  - only_if: rename.alone
    when: moved is empty
    say: "That version changed only this service's block, so go back:"
    command: nomad job revert -namespace {{ job.namespace }} {{ job.id }} {{ rename.version_before }}
  - when: not surely(rename.alone) and moved is empty
    say: Give the service its old name again.
    edit_job: {in: rename.declared, set: name, to: "{{ service.name }}"}
  - when: not surely(rename.alone) and moved is empty
    for: rename.declared.group.tasks | selectattr('proxy_for', 'eq', new_name)
    say: Only if you edit the JSON that Nomad stores, which also has the proxy's task.
    edit_job: {in: rename.declared.group, remove: "task[{{ item.name }}]"}
  - when: maybe(moved is empty)
    alternative: true
    manual: keep the new name, and put it in the callers' upstreams and routes, and in the intentions and config entries of the old one.
  - only_if: moved | any
    manual: >-
      Finish the move: put "{{ new_name }}" in the other callers' upstreams and routes, and in the intentions and config
      entries of "{{ service.name }}".
risk: >-
  {% if surely(moved | any) %}A caller's NOMAD_UPSTREAM_ variables change their names with the upstream.
  {% else %}The group's allocations may be replaced, and whatever finds "{{ new_name }}" by DNS or in a template loses it.{% endif %}
verify: meshbot check {{ service.name }}
by_hand:
  - nomad job history -p -namespace {{ job.namespace }} {{ job.id }}
references:
  - https://github.com/hashicorp/nomad/blob/main/nomad/job_endpoint.go

tests:
  - name: the rename is all that the version changed
    given:
      jobs: &renamed {api: {service: {name: api-v2}, raw: {Version: 3}}}
      replies: &versions
        nomad /v1/job/api/versions:
          Versions:
            - &new {Version: 3, TaskGroups: [{Name: api, Services: [{Name: api-v2}]}]}
            - &old {Version: 2, TaskGroups: [{Name: api, Services: [{Name: api}]}]}
    expect: confirmed
    target: api
    says: ['Version 3 of job "api" renamed the service "api" to "api-v2"', "still called by web", "nomad job revert -namespace default api 2"]
  - name: a later version has changed more, in a job of another name
    given:
      jobs: {api: null, shop: {service: {name: api-v2}, raw: {Version: 4, SubmitTime: "nanos:now-600"}}}
      replies:
        nomad /v1/job/shop/versions: {Versions: [{<<: *new, Version: 4, Priority: 60}, *new, *old]}
    expect: confirmed
    target: api
    says: ['Version 3 of job "shop"', 'name = "api"']
  - name: another caller has moved to the new name
    given:
      jobs:
        <<: *renamed
        admin: {service: {"connect.sidecar_service.proxy.upstreams[api-v2].local_bind_port": 9001}}
      replies: *versions
    expect: confirmed
    says: ["already called by admin", "Finish the move"]
  - name: the job never had the name that is asked for
    given:
      jobs: *renamed
      replies: {nomad /v1/job/api/versions: {Versions: [*new, {<<: *new, Version: 2}]}}
    target: api
    expect: ruled_out
  - name: the versions cannot be read
    given:
      jobs: *renamed
      replies: {nomad /v1/job/api/versions: {status: 403}}
    target: api
    expect: unchecked
