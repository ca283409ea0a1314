schema: 1
title: A link is described
for_each: link
applies_when: gateway.name == 'egress'
confirmed_when: link.stored and not link.wildcard
finding: >-
  {{ link.gateway_name }} leads to {{ link.name }} at {{ link.service.registrations | map(attribute='address') }}.
  Its token may write to it: {{ gateway.token.can('write', 'service', link.name) }}.
tests:
  - {name: the terminating gateway, expect: confirmed, says: [billing at 192.0.2.50, "write to it: true"]}
