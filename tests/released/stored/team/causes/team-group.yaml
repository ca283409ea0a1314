schema: 1
title: A group is not on a bridge
for_each: group
applies_when: group.has_sidecar
confirmed_when: group.network.mode != 'bridge'
finding: "{{ group.job.id }}/{{ group.name }} runs {{ group.app_tasks | map(attribute='name') }} in {{ group.network.mode }} mode."
fix:
  - edit_job: {in: group, set: network.mode, to: bridge}
tests:
  - name: a job file
    files:
      shop.nomad.hcl: |
        job "shop" {
          group "shop" {
            network { mode = "host" }
            service {
              name = "shop"
              port = "8080"
              connect {
                sidecar_service {}
              }
            }
            task "app" { driver = "docker" }
          }
        }
    expect: confirmed
    says: [shop/shop runs app in host mode]
  - {name: only gateways, given: {jobs: {api: null, web: null}}, expect: nothing}
