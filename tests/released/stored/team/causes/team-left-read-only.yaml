id: team-left-read-only
schema: 1
title: The service was left in read-only mode
for_each: service
explains:
  - {symptom: team-read-only, when: paste.store is absent}
side: destination
hop: app
priority: 10
let:
  rows: consul.get('/v1/health/service/' ~ service.name)
  stuck: rows | selectattr('Service.Meta.mode', 'eq', 'read-only')
  modes: rows | map(attribute='Service.Meta.mode')
screen: listed.name is matching('^api')
applies_when: service.name == 'api'
confirmed_when: stuck | any
likely_when: "'paused' in modes"
ruled_out_when: "'read-write' in modes"
unchecked_when:
  - {when: "'unsure' in modes", reason: "{{ service.name }} does not know its mode"}
excused_when:
  - {when: rows | map(attribute='Service.Meta.migration') | any, reason: a migration is running}
linked_when: paste.writer == 'orders'
subject: service
finding: "{{ service.name }} is read-only on {{ stuck | map(attribute='Node.Node') }}."
ruled_out: "{{ service.name }} takes writes."
evidence:
  - {from: rows, shows: 'Service.Meta.mode = "read-only"', when: stuck | any}
follow:
  - rows | map(attribute='Service.Meta.last_error') | first
fix:
  - for: service.declarations
    say: Turn writes on.
    edit_job: {in: item, set: meta.mode, to: read-write}
  - for: service.declarations
    edit_job: {in: item, remove: meta.migration}
  - config_entry:
      kind: service-intentions
      name: "{{ service.name }}"
      set: {Meta: {mode: read-write}}
      upsert: {Sources: {Name: orders, Action: allow}}
    consul: ">=1.9, <2.0"
  - command: ledgerctl thaw {{ service.name ~ ' now' }}
    nomad: ">=1.5"
  - command: ledgerctl thaw-old {{ service.name }}
    nomad: "<1.5"
  - manual: Tell the owners of {{ service.name }}.
    code: mode = "read-write"
    when: stuck | length > 0
  - manual: Wait for the migration to end.
    alternative: true
risk: Writes to {{ service.name }} resume.
undo: Set the mode back.
verify: meshbot check {{ service.name }}
by_hand: ledgerctl mode {{ service.name }}
dead_ends: [A restart keeps the mode.]
references: ["https://wiki.example.com/read-only"]
tests:
  - name: the mode is read-only
    given:
      registrations: {api: {Meta: {mode: read-only}}}
    paste: "orders: write refused: api is read-only"
    service: api
    target: api
    expect: confirmed
    says: ["api is read-only on node-1", 'mode = "read-write"']
  - name: writes are paused
    given: {registrations: {api: {Meta: {mode: paused}}}}
    expect: likely
  - name: it takes writes
    given: {registrations: {api: {Meta: {mode: read-write}}}}
    expect: ruled_out
    says: [api takes writes]
  - name: a migration excuses it
    given: {registrations: {api: {Meta: {mode: read-only, migration: "7"}}}}
    expect: unchecked
    says: [a migration is running]
  - name: it does not know
    given: {registrations: {api: {Meta: {mode: unsure}}}}
    expect: unchecked
    says: [api does not know its mode]
  - name: Consul refuses the request
    given:
      replies: {consul /v1/health/service/api: {status: 403}}
    expect: unchecked
