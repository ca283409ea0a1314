schema: 1
title: The job breaks one of Nomad's rules for Connect
for_each: group
priority: 12
explains: [connect-job-invalid]

let:
  # With no job file, the group is only what the error shows of it.
  refused: group.job.refused
  said: paste.line | lower if refused else ''
  blocks: group.service_blocks if not refused
  connected: blocks | selectattr('has_connect')
  with_sidecar: connected | selectattr('sidecar', 'present')
  transparent: with_sidecar | selectattr('sidecar.transparent')

  in_tasks: connected | selectattr('in_task')
  wrong_provider: connected | selectattr('provider', 'eq', 'nomad')
  mixed: connected | selectattr('connect_roles', 'ne', 1)
  # A variable's name may be in capitals: Nomad fills in the job's own before it judges.
  capitals: with_sidecar | selectattr('name', 'matching', '[A-Z]')
  tcp_checks: with_sidecar | map(attribute='checks') | flatten | selectattr('type', 'eq', 'tcp')
  exposed: blocks | map(attribute='checks') | flatten | selectattr('exposed')
  exposed_alone: exposed | selectattr('service.sidecar', 'absent')
  exposed_dynamic: >-
    exposed | selectattr('service.sidecar', 'present') | selectattr('type', 'in', ['http', 'grpc'])
    | selectattr('service.port.host', 'absent') | rejectattr('service.port_label', 'matching', '^\\d+$')
  # These probe the host, so they must keep the label when the service's port becomes a number.
  on_the_label: >-
    exposed_dynamic | selectattr('service.port.to', 'present') | map(attribute='service.checks') | flatten
    | rejectattr('exposed') | rejectattr('has_own_port') | rejectattr('type', 'eq', 'script')
  # Envoy would listen for such a check on the app's own port.
  on_the_apps_port: exposed_dynamic | selectattr('has_own_port') | selectattr('port_label', 'in', exposed_dynamic | map(attribute='service.port_label')) | any
  two_providers: blocks | selectattr('provider', 'eq', 'nomad') | rejectattr('has_connect') | any
  natives: connected | selectattr('native') | rejectattr('in_task')
  taskless: >-
    (natives | selectattr('task_name', 'present') | rejectattr('task_name', 'in', group.tasks | map(attribute='name'))
    + (natives | selectattr('task_name', 'absent') if group.tasks | length != 1)) if natives | any

  in_task: in_tasks | any or 'cannot have "connect"' in said
  provider: wrong_provider | any or 'provider nomad cannot include' in said
  roles: mixed | any or said is matching('must be (exclusively )?native|connect configuration empty')
  group_capitals: with_sidecar | any and group.name is matching('[A-Z]')
  uppercase: capitals | any or group_capitals or 'must not contain uppercase' in said
  tcp_check: tcp_checks | any or 'tcp checks are not valid' in said
  expose_alone: exposed_alone | any or said is matching('exposed service check .* (requires use of|is not a task-group)')
  expose_port: exposed_dynamic | any or 'unable to determine local service port' in said
  native_task: taskless | any or said is matching('native service \\S+ (is ambiguous|does not exist)|native and requires setting')
  crowded: transparent | any and connected | length > 1
  dns_clash: transparent | rejectattr('sidecar.no_dns') | any and group.network.sets_dns
  culprit: >-
    (in_tasks + wrong_provider + mixed + capitals + tcp_checks + exposed_alone + exposed_dynamic
    + taskless) | first | default(group)

screen: listed.declared is present and not listed.declared.group.job.stored
# What Nomad stores has passed these rules.
applies_when: refused or (not group.job.stored and (connected | any or exposed | any))
confirmed_when: >-
  in_task or provider or roles or uppercase or tcp_check or expose_alone or expose_port or native_task or crowded or dns_clash
unchecked_when:
  - when: refused
    reason: the error names none of the common mistakes, and a refused job is never stored; give it with --job-file

finding: >-
  {% if in_task %}A service with a connect block is inside a task; it must be directly in the group.{% endif %}
  {% if provider %}A service with a connect block has provider = "nomad"; the mesh is Consul's.{% endif %}
  {% if roles %}A connect block must hold exactly one of sidecar_service, gateway and native = true.{% endif %}
  {% if uppercase %}A service with a sidecar, and its group, must have lower-case names.{% endif %}
  {% if tcp_check %}A service with a sidecar cannot have a tcp check.{% endif %}
  {% if expose_alone %}expose = true works only on a group's service that has a sidecar.{% endif %}
  {% if expose_port %}A check with expose = true needs its service's port to be a number, not a dynamic port's label.{% endif %}
  {% if native_task %}A Connect-native service must name one of its group's tasks, unless there is only one.{% endif %}
  {% if crowded %}A group with transparent_proxy may have only one connect block.{% endif %}
  {% if dns_clash %}transparent_proxy sets the group's DNS, so network.dns needs no_dns = true.{% endif %}
ruled_out: The group makes none of the common Connect mistakes.
evidence:
  - from: culprit
    when: not refused
    shows: '"{{ culprit.name }}"'
  - from: paste
    when: refused
    shows: "{{ paste.line | truncate(200) }}"

fix:
  - when: in_task is not known or in_task
    manual: Move the service block out of the task, into its group.
  - for: wrong_provider
    when: provider is known and not two_providers
    edit_job: {in: item, set: provider, to: consul}
  - when: two_providers is known and two_providers and provider
    manual: >-
      A group's services must have one provider. Set provider = "consul" on all of them, and change whatever looks them up in
      Nomad; or move the service with the connect block to a group of its own.
  - when: refused is known and refused and provider
    manual: Set provider = "consul" on the service, or remove its connect block.
  - when: roles is known and roles
    manual: "Keep one of the three. For a sidecar:"
    code: "connect {\n  sidecar_service {}\n}"
  - when: uppercase is not known or uppercase
    manual: Write the service's and the group's names in lower case, also in upstreams and intentions.
  - for: tcp_checks
    when: tcp_check is known
    say: Consul's own check covers the sidecar's port; to check the app, use an http or grpc check with expose = true.
    edit_job: {in: item.service, remove: "check[type=tcp]"}
  - when: tcp_check is not known or (refused and tcp_check)
    manual: Remove the tcp check, or make it an http or grpc check with expose = true.
  - when: expose_alone is known and expose_alone
    manual: Remove expose from the check, or give its service a sidecar in the group.
  - for: exposed_dynamic | selectattr('service.port.to', 'present')
    when: expose_port is known and not on_the_apps_port
    edit_job: {in: item.service, set: port, to: "{{ item.service.port.to | string }}"}
  - for: on_the_label
    when: item is known and not on_the_apps_port
    edit_job: {in: item, set: port, to: "{{ item.port_label }}"}
  - when: on_the_apps_port is known and on_the_apps_port
    manual: Remove the exposed check's own port, so that Nomad gives it one that the app is not on.
  - when: expose_port is not known or (expose_port and (refused or on_the_apps_port or exposed_dynamic | selectattr('service.port.to', 'absent') | any))
    manual: For a check with expose = true, set the service's port to the number that the app listens on, such as port = "8080".
  - when: native_task is known and native_task
    manual: Set the service's `task` to the name of the task that speaks Connect.
  - when: crowded is known and crowded
    manual: Move the other Connect services into groups of their own.
  - when: dns_clash is known and dns_clash
    manual: Remove network.dns; or set no_dns = true in transparent_proxy, and have those servers forward .consul.
risk: None until the job is submitted; Nomad refuses it as it is.
# When the servers refuse an exposed check's port, `nomad job validate` falls back to its own checks, and passes.
verify: "nomad job plan <file>  # accepts the job"
by_hand:
  - nomad job validate <file>
references:
  - https://github.com/hashicorp/nomad/blob/main/nomad/job_endpoint_hook_connect.go
  - https://github.com/hashicorp/nomad/blob/main/nomad/structs/services.go

tests:
  - name: a tcp check
    paste: "Task group shop validation failed: Service[0] cart validation failed: Check alive invalid: tcp checks are not valid for Connect enabled services"
    expect: confirmed
    says: ["cannot have a tcp check", "Remove the tcp check"]
  - name: a connect block in a task
    paste: 'service "cart" cannot have "connect" block, only services defined in a "group" block can'
    expect: confirmed
    says: ["Move the service block"]
  - name: an exposed check on a dynamic port
    paste: "error in job mutator expose-check: unable to determine local service port for service check shop->cart->alive"
    expect: confirmed
    says: ['port = "8080"']
  - name: capitals
    paste: Consul Connect service name "Cart" in group "shop" must not contain uppercase characters
    expect: confirmed
    says: ["lower case"]
  - name: a rarer rule
    paste: Connect mesh_gateway mode "near" not supported
    expect: unchecked
    says: ["--job-file"]
  - name: jobs that Nomad accepted
    expect: nothing
  - name: a file exposes a check on a dynamic port
    files:
      api.nomad.hcl: |
        job "api" {
          group "api" {
            network {
              mode = "bridge"
              port "http" { to = 8080 }
            }
            service {
              name = "api"
              port = "http"
              check {
                type = "http"
                path = "/health"
                expose = true
              }
              connect {
                sidecar_service {}
              }
            }
            task "app" { driver = "docker" }
          }
        }
    expect: confirmed
    says: ['port = "8080"']
  - name: a file sets DNS beside transparent_proxy
    files:
      api.nomad.hcl: |
        job "api" {
          group "api" {
            network {
              mode = "bridge"
              dns { servers = ["192.0.2.53"] }
            }
            service {
              name = "api"
              connect {
                sidecar_service {
                  proxy {
                    transparent_proxy {}
                  }
                }
              }
            }
            task "app" { driver = "docker" }
          }
        }
    expect: confirmed
    says: ["no_dns = true"]
  - name: a file exposes a check on a static port
    files:
      api.nomad.hcl: |
        job "api" {
          group "api" {
            network {
              mode = "bridge"
              port "http" { static = 8080 }
            }
            service {
              name = "api"
              port = "http"
              check {
                type = "http"
                path = "/health"
                expose = true
              }
              connect {
                sidecar_service {}
              }
            }
            task "app" { driver = "docker" }
          }
        }
    expect: ruled_out
  - name: a native service in a group of one task may have a tcp check
    files:
      api.nomad.hcl: |
        job "api" {
          group "api" {
            network {
              mode = "bridge"
              port "http" { to = 8080 }
            }
            service {
              name = "api"
              port = "http"
              check { type = "tcp" }
              connect { native = true }
            }
            task "app" { driver = "docker" }
          }
        }
    expect: ruled_out
